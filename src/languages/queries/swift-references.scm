(import_declaration (identifier) @import)

((call_expression
  . [(simple_identifier) @name (navigation_expression suffix: (navigation_suffix suffix: (simple_identifier) @name))]
  (call_suffix) @_arguments) @call
  (#not-match? @_arguments "^\\["))
(constructor_expression (user_type (type_identifier) @name)) @call.new
(value_argument value: (simple_identifier) @use)
(type_identifier) @use.type

(property_declaration name: (pattern (simple_identifier) @name) (type_annotation ":" . (_) @type)? value: (_)? @value) @bind.variable
(protocol_property_declaration name: (pattern (simple_identifier) @name) (type_annotation ":" . (_) @type)) @bind.variable
(guard_statement bound_identifier: (simple_identifier) @bind.variable @name . "=" . (_) @value)
(if_statement bound_identifier: (simple_identifier) @bind.variable @name . "=" . (_) @value)
(for_statement item: (_) @name collection: (_) @value) @bind.element
((parameter (simple_identifier) @name . ":" (_) @type .) @bind.optional . "=")
(parameter (simple_identifier) @name . ":" (_) @type .) @bind.parameter
(lambda_parameter . (simple_identifier) @name) @bind.parameter
(type_parameter . (type_identifier) @name (_)? @type) @bind.generic

(function_declaration "->" . (_) @returns)
(protocol_function_declaration "->" . (_) @returns)
(class_declaration declaration_kind: "extension" name: (_) @name (inheritance_specifier inherits_from: (_) @type)) @extends
(class_declaration declaration_kind: ["class" "struct" "enum" "actor"] (inheritance_specifier inherits_from: (_) @extends))
(protocol_declaration (inheritance_specifier inherits_from: (_) @extends))
(typealias_declaration "=" . (_) @extends)
[(if_statement) (switch_entry)] @scope.block
(for_statement) @scope.loop
