(namespace_definition name: (_) @name body: (_)) @package
(namespace_definition name: (_) @package !body)
(namespace_use_declaration) @import.tree
(require_expression [(_ (string_content) @import) (_ (_ (string_content) @import))])
(require_once_expression [(_ (string_content) @import) (_ (_ (string_content) @import))])
(include_expression [(_ (string_content) @import) (_ (_ (string_content) @import))])
(include_once_expression [(_ (string_content) @import) (_ (_ (string_content) @import))])

(function_call_expression function: [(name) @name (qualified_name (name) @name)]) @call
(member_call_expression name: (name) @name) @call
(nullsafe_member_call_expression name: (name) @name) @call
(scoped_call_expression name: (name) @name) @call
(object_creation_expression [(name) @name (qualified_name (name) @name)]) @call.new
(named_type (_) @use.type)

(property_declaration type: (_) @type (property_element name: (variable_name (name) @name))) @bind.variable
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @bind.member
(property_promotion_parameter type: (_)? @type name: (_) @name) @bind.parameter
(simple_parameter type: (_)? @type name: (_) @name default_value: (_)? @value) @bind.parameter
(variadic_parameter name: (_) @name) @bind.rest
(catch_clause type: (_) @type name: (_) @name) @bind.variable
(assignment_expression left: [(variable_name) (member_access_expression)] @name right: (_) @value) @bind.assign
(foreach_statement . (_) @value . [(variable_name) @name (pair (variable_name) @name .)]) @bind.element

[
  (function_definition return_type: (_) @returns)
  (method_declaration return_type: (_) @returns)
  (anonymous_function return_type: (_) @returns)
  (arrow_function return_type: (_) @returns)
]
(base_clause (_) @extends)
(class_interface_clause (_) @extends)
(use_declaration [(name) (qualified_name)] @extends)
(anonymous_class) @scope.class
[(if_statement) (switch_statement)] @scope.branch
