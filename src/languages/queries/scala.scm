[(comment) (block_comment)] @comment
(annotation) @decorator

(class_definition name: (_) @name body: (_)? @body) @definition.class
(object_definition name: (_) @name body: (_)? @body) @definition.class
(package_object name: (_) @name body: (_)? @body) @definition.module
(trait_definition name: (_) @name body: (_)? @body) @definition.interface
(enum_definition name: (_) @name body: (_) @body) @definition.enum
(type_definition name: (_) @name) @definition.type
(function_definition name: (_) @name body: (_) @body) @definition.function
(function_declaration name: (_) @name) @definition.function
[(block) (indented_block) (case_block) (lambda_expression)] @function
(given_definition name: (_) @name) @definition.variable
(val_definition pattern: (identifier) @name) @definition.variable
(var_definition pattern: (identifier) @name) @definition.variable
(val_declaration name: (_) @name) @definition.variable
(simple_enum_case name: (_) @name) @definition.constant
(full_enum_case name: (_) @name) @definition.constant

(compilation_unit (package_clause name: (_) @name !body)) @package
(import_declaration) @import.tree
(call_expression
  function: [
    (identifier) @name
    (field_expression field: (_) @name)
    (generic_function function: [(identifier) @name (field_expression field: (_) @name)])]) @call
(instance_expression . [(type_identifier) @name (generic_type type: (type_identifier) @name)]) @call.new
(val_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @bind.variable
(var_definition pattern: (identifier) @name type: (_)? @type value: (_) @value) @bind.variable
(class_parameter name: (_) @name type: (_) @type) @bind.member
(parameter name: (_) @name type: (_) @type) @bind.parameter
(lambda_expression parameters: (identifier) @bind.parameter)
(binding name: (_) @name) @bind.parameter
(_ return_type: (_) @returns)
(extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @extends)
(instance_expression (template_body) @scope.class)
