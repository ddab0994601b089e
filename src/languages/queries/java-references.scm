(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration [(identifier) (scoped_identifier)] @import.name .)
(import_declaration [(identifier) (scoped_identifier)] @import.all . (asterisk))

(method_invocation name: (_) @name) @call
(object_creation_expression
  type: [
    (type_identifier) @name
    (scoped_type_identifier) @name
    (generic_type . [(type_identifier) (scoped_type_identifier)] @name)]) @call.new
(explicit_constructor_invocation constructor: (_) @name) @call
(method_reference
  . [(identifier) (type_identifier) (field_access) (scoped_type_identifier)] @name "new") @call.new
(method_reference . (generic_type . (_) @name) "new") @call.new
(method_reference) @use
[(type_identifier) (scoped_type_identifier)] @use.type
(marker_annotation name: (_) @use.type)
(annotation name: (_) @use.type)

[
  (local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value))
  (field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value))
  (constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name value: (_)? @value))
] @bind.variable
(resource type: (_) @type name: (_) @name value: (_) @value) @bind.variable
(catch_formal_parameter (catch_type) @type name: (_) @name) @bind.variable
(instanceof_expression right: (_) @type name: (_) @name) @bind.variable
(type_pattern . (_) @type . (identifier) @name) @bind.variable
(enhanced_for_statement type: (_) @type name: (_) @name value: (_) @value) @bind.element
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @bind.member))
(formal_parameter type: (_) @type name: (_) @name) @bind.parameter
(spread_parameter (_) @type . (variable_declarator name: (_) @name)) @bind.rest
(lambda_expression parameters: [(identifier) @bind.parameter (inferred_parameters (identifier) @bind.parameter)])
(type_parameter (type_identifier) @name (type_bound . (_) @type)?) @bind.generic

(method_declaration type: (_) @returns)
(superclass (_) @extends)
(super_interfaces (type_list (_) @extends))
(extends_interfaces (type_list (_) @extends))

(lambda_expression body: (_) @body) @scope.function
(object_creation_expression (class_body) @scope.class)
(enum_constant body: (_) @scope.class)
[(block) (catch_clause) (try_with_resources_statement)] @scope.block
[(for_statement) (enhanced_for_statement)] @scope.loop
