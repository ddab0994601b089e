(template_declaration "template" @decorator)
(template_declaration [(template_parameter_list) (requires_clause)] @decorator)

(class_specifier name: (_) @name body: (_) @body) @definition.class
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.interface
(lambda_expression body: (_) @body) @function

(function_definition
  declarator: [
    (function_declarator declarator: [(destructor_name) (qualified_identifier name: (destructor_name))] @name)
    (operator_cast) @name
    (qualified_identifier name: (operator_cast)) @name]
  body: (_)? @body) @definition.method
(function_definition !type declarator: (function_declarator declarator: (_) @name) body: (_)? @body) @definition.constructor
(function_definition
  declarator: [
    (function_declarator declarator: [(field_identifier) (qualified_identifier) (operator_name) (template_function)] @name)
    (reference_declarator (function_declarator declarator: (_) @name))
    (pointer_declarator [
      (function_declarator declarator: (_) @name)
      (_ (function_declarator declarator: (_) @name))])]
  body: (_)? @body) @definition.function

(declaration declarator: (function_declarator declarator: [(destructor_name) (operator_name)] @name)) @definition.prototype
(declaration declarator: (reference_declarator (function_declarator declarator: (_) @name))) @definition.prototype
(field_declaration
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)] @name)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))]) @definition.prototype
(field_declaration declarator: (reference_declarator (field_identifier) @name)) @definition.field
