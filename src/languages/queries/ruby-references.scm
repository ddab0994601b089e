((call !receiver method: (identifier) @_method arguments: (argument_list (string (string_content) @import)))
  (#any-of? @_method "require" "require_relative" "load" "autoload"))

((call receiver: [(constant) @name (scope_resolution name: (_) @name)] method: (identifier) @_method) @call.new
  (#eq? @_method "new"))
((call method: (identifier) @name) @call (#not-eq? @name "new"))
; A bare name is a call unless it is a variable.
(body_statement (identifier) @call)
(then (identifier) @call)
(call receiver: (identifier) @call)
(assignment right: (identifier) @call)
(argument_list (identifier) @call)
(_ condition: (identifier) @call)
(constant) @use.type

(assignment left: [(identifier) (instance_variable)] @name right: (_) @value) @bind.assign
(operator_assignment left: [(identifier) (instance_variable)] @name right: (_) @value) @bind.assign
(left_assignment_list (identifier) @bind.assign)
(exception_variable (identifier) @bind.assign)
(method_parameters (identifier) @bind.parameter)
(block_parameters (identifier) @bind.parameter)
(lambda_parameters (identifier) @bind.parameter)
(destructured_parameter (identifier) @bind.parameter)
(optional_parameter name: (_) @name value: (_) @value) @bind.parameter
(keyword_parameter name: (_) @name) @bind.optional
(block_parameter name: (_) @name) @bind.optional
(splat_parameter name: (_) @name) @bind.rest
(hash_splat_parameter name: (_) @name) @bind.rest

(method body: (body_statement [(call) (instance_variable) (self)] @return .))
(superclass (_) @extends)
((call !receiver method: (identifier) @_method arguments: (argument_list [(constant) (scope_resolution)] @extends))
  (#any-of? @_method "include" "extend" "prepend"))
[(block) (do_block)] @scope.block
[(if) (unless) (case) (if_modifier) (unless_modifier)] @scope.branch
