(namespace_declaration name: (_) @name) @package
(file_scoped_namespace_declaration name: (_) @package)
(using_directive "global" !name [(qualified_name) (identifier)] @import.global)
(using_directive !name [(qualified_name) (identifier)] @import.all)
(using_directive name: (_) @alias (qualified_name) @module) @import.name

(invocation_expression
  function: [
    (identifier) @name
    (generic_name (identifier) @name)
    (member_access_expression name: [(identifier) @name (generic_name (identifier) @name)])
    (conditional_access_expression
      (member_binding_expression name: [(identifier) @name (generic_name (identifier) @name)]))]) @call
(object_creation_expression
  type: [
    (identifier) @name
    (generic_name (identifier) @name)
    (qualified_name name: [(identifier) @name (generic_name (identifier) @name)])]) @call.new
(variable_declaration
  type: [
    (identifier) @name
    (generic_name (identifier) @name)
    (nullable_type type: [(identifier) @name (generic_name (identifier) @name)])
    (qualified_name qualifier: (_) @receiver name: [(identifier) @name (generic_name (identifier) @name)])]
  (variable_declarator (implicit_object_creation_expression) @value)) @call.new
(property_declaration
  type: [
    (identifier) @name
    (generic_name (identifier) @name)
    (nullable_type type: [(identifier) @name (generic_name (identifier) @name)])
    (qualified_name qualifier: (_) @receiver name: [(identifier) @name (generic_name (identifier) @name)])]
  value: (implicit_object_creation_expression) @value) @call.new
(constructor_initializer ["base" "this"] @name) @call
(argument [(identifier) (member_access_expression)] @use .)
(assignment_expression right: [(identifier) (member_access_expression)] @use)
[(variable_declarator "=" . [(identifier) (member_access_expression)] @use) (return_statement [(identifier) (member_access_expression)] @use)]
(_ type: (identifier) @use.type)
(method_declaration returns: (identifier) @use.type)
(type_argument_list (identifier) @use.type)
(base_list [(identifier) @use.type (generic_name (identifier) @use.type)])

(variable_declaration type: (_) @type (variable_declarator name: (_) @name ("=" (_) @value)?)) @bind.variable
(property_declaration type: (_) @type name: (_) @name) @bind.variable
(declaration_pattern type: (_) @type name: (_) @name) @bind.variable
(recursive_pattern type: (_) @type name: (_) @name) @bind.variable
(declaration_expression type: (_) @type name: (_) @name) @bind.variable
(catch_declaration type: (_) @type name: (_) @name) @bind.variable
(foreach_statement type: (_) @type left: (_) @name right: (_) @value) @bind.element
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @bind.member))
((parameter (modifier) @_this type: (_) @type name: (_) @name) @bind.receiver (#eq? @_this "this"))
(parameter type: (_)? @type name: (_) @name ("=" (_) @value)?) @bind.parameter
(parameter_list type: (_) @type name: (_) @name) @bind.rest
(implicit_parameter) @bind.parameter
(type_parameter name: (_) @name) @bind.generic
(type_parameter_constraints_clause . (identifier) @name (type_parameter_constraint type: (_) @type)) @bind.generic

(method_declaration returns: (_) @returns)
(local_function_statement type: (_) @returns)
(indexer_declaration type: (_) @returns)
(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @extends)

(lambda_expression body: (_) @body) @scope.function
[(anonymous_method_expression) (indexer_declaration)] @scope.function
(delegate_declaration) @scope.signature
[(block) (catch_clause) (using_statement) (switch_section)] @scope.block
[(for_statement) (foreach_statement)] @scope.loop
