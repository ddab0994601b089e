(package_clause (_) @package)
(import_spec name: (package_identifier) @alias path: (_) @module) @import.module
(import_spec name: (dot) path: (_) @import.all)
(import_spec name: (blank_identifier) path: (_) @import)
(import_spec !name path: (_) @import.module)

(call_expression function: [(identifier) (selector_expression)] @name) @call
(call_expression function: (index_expression operand: [(identifier) (selector_expression)] @name)) @call
(type_conversion_expression type: (generic_type type: (_) @name)) @call
(argument_list [(identifier) (selector_expression)] @use)
(literal_element [(identifier) (selector_expression)] @use)
[(return_statement (expression_list [(identifier) (selector_expression)] @use)) (assignment_statement right: (expression_list [(identifier) (selector_expression)] @use))]
[(type_identifier) (qualified_type)] @use.type

(short_var_declaration left: (_) @name right: (_) @value) @bind.variable
(receive_statement left: (_) @name right: (_) @value) @bind.variable
(var_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @bind.variable
(const_spec name: (identifier) @name type: (_) @type) @bind.variable
(field_declaration name: (_) @name type: (_) @type) @bind.variable
(field_declaration
  !name
  type: [(type_identifier) @name (qualified_type name: (_) @name) (generic_type type: (_) @name)] @type) @bind.variable
(range_clause left: (_) @name right: (_) @value) @bind.element
(type_switch_statement alias: (_) @name value: (_) @value) @bind.variable
(type_switch_statement alias: (_) @name (type_case . type: (_) @type) @body) @narrow
(method_declaration receiver: (_ (parameter_declaration name: (_) @name type: (_) @type) @bind.receiver))
(_ result: (parameter_list (parameter_declaration name: (_) @name type: (_) @type) @bind.variable))
(parameter_declaration name: (_) @name type: (_) @type) @bind.parameter
(variadic_parameter_declaration name: (_) @name type: (_) @type) @bind.rest
(type_parameter_declaration name: (_) @name type: (_) @type) @bind.generic

[
  (function_declaration result: (_) @returns)
  (method_declaration result: (_) @returns)
  (method_elem result: (_) @returns)
  (function_type result: (_) @returns)
  (func_literal result: (_) @returns)
]
(field_declaration !name type: (_) @extends)
(interface_type (type_elem (_) @extends))
(type_spec type: [(type_identifier) (qualified_type) (slice_type) (map_type) (function_type) (generic_type)] @extends)
(type_alias type: (_) @extends)

(function_type) @scope.function
(_ [type: (struct_type) element: (struct_type) value: (struct_type)] @scope.object)
[(block) (if_statement) (type_switch_statement) (expression_switch_statement)] @scope.block
[(expression_case) (type_case) (communication_case)] @scope.block
(for_statement) @scope.loop
