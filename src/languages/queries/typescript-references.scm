(import_require_clause (identifier) @alias source: (_) @module) @import.module
(call_expression function: (non_null_expression [(identifier) (member_expression)] @name)) @call
[(type_identifier) (nested_type_identifier)] @use.type
(extends_clause value: [(identifier) (member_expression)] @use.type)

(variable_declarator name: (_) @name type: (_) @type) @bind.variable
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @bind.variable
(property_signature name: (_) @name type: (_) @type) @bind.variable
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type value: (_)? @value) @bind.member
(required_parameter pattern: (_) @name type: (_)? @type value: (_)? @value) @bind.parameter
(optional_parameter pattern: (_) @name type: (_)? @type) @bind.optional
(type_parameter name: (_) @name constraint: (constraint (_) @type)?) @bind.generic

[
  (function_declaration return_type: (_) @returns)
  (function_expression return_type: (_) @returns)
  (function_signature return_type: (_) @returns)
  (function_type return_type: (_) @returns)
  (generator_function return_type: (_) @returns)
  (generator_function_declaration return_type: (_) @returns)
  (arrow_function return_type: (_) @returns)
  (method_definition return_type: (_) @returns)
  (method_signature return_type: (_) @returns)
  (abstract_method_signature return_type: (_) @returns)
  (call_signature return_type: (_) @returns)
]
(extends_clause) @extends
(implements_clause (_) @extends)
(extends_type_clause type: (_) @extends)
(type_alias_declaration value: (_) @extends)

(function_type) @scope.function
(constructor_type type: (_) @returns)
(constructor_type) @scope.function
[(call_signature) (construct_signature)] @scope.signature
(object_type) @scope.object
