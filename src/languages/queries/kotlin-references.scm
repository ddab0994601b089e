(package_header (identifier) @package)
(import_header (identifier) @import.all (wildcard_import))
(import_header (identifier) @module (import_alias (type_identifier) @alias)) @import.name
(import_header (identifier) @import.name .)

(call_expression . [(simple_identifier) @name (navigation_expression (navigation_suffix (simple_identifier) @name))]) @call
(infix_expression . (_) @receiver . (simple_identifier) @name) @call
(constructor_invocation (user_type (type_identifier) @name)) @call.new
(callable_reference (simple_identifier) @use)
(type_identifier) @use.type

(property_declaration
  (variable_declaration (simple_identifier) @name [(user_type) (nullable_type)]? @type)
  ("=" . (_) @value)?) @bind.variable
(class_parameter (binding_pattern_kind) (simple_identifier) @name [(user_type) (nullable_type)] @type) @bind.member
(class_parameter (simple_identifier) @name [(user_type) (nullable_type)]? @type) @bind.parameter
(function_value_parameters (parameter (simple_identifier) @name . (_) @type) @bind.optional . "=")
(function_value_parameters (parameter_modifiers) . (parameter (simple_identifier) @name . (_) @type) @bind.rest)
(parameter (simple_identifier) @name . (_) @type) @bind.parameter
(lambda_parameters (variable_declaration (simple_identifier) @name (_)? @type) @bind.parameter)
(for_statement (variable_declaration (simple_identifier) @name) "in" . (_) @value) @bind.element
(type_parameter (type_identifier) @name (_)? @type) @bind.generic

(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @returns)
(function_body "=" . (_) @return)
(delegation_specifier [(user_type) @extends (constructor_invocation (user_type) @extends) (explicit_delegation . (user_type) @extends)])
(type_alias (user_type) @extends)
(object_literal) @scope.class
(function_type) @scope.function
(control_structure_body) @scope.block
(for_statement) @scope.loop
