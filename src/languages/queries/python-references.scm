(import_statement name: (dotted_name) @import.module)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias) @import.module)
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import.name
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias)) @import.name
(import_from_statement module_name: (_) @module (wildcard_import)) @import.all
((call function: (_) @_load arguments: (argument_list . (string (string_start) . (string_content) @module . (string_end)))) @import.dynamic
  (#any-of? @_load "import_module" "importlib.import_module") (#not-match? @module "^[.]"))

(call function: [(identifier) (attribute)] @name) @call
(decorator [(identifier) (attribute)] @call.decorator)
(argument_list [(identifier) (attribute)] @use)
(keyword_argument value: [(identifier) (attribute)] @use)
(pair value: [(identifier) (attribute)] @use)
[(list [(identifier) (attribute)] @use) (tuple [(identifier) (attribute)] @use) (return_statement [(identifier) (attribute)] @use)]
[(default_parameter value: [(identifier) (attribute)] @use) (typed_default_parameter value: [(identifier) (attribute)] @use) (assignment right: [(identifier) (attribute)] @use)]
(type [(identifier) (attribute)] @use.type)

(assignment left: (_) @name type: (_) @type right: (_)? @value) @bind.variable
(assignment left: (_) @name !type right: (_) @value) @bind.assign
(named_expression name: (_) @name value: (_) @value) @bind.assign
(as_pattern . (_) @value alias: (_) @name) @bind.assign
(case_pattern (dotted_name . (identifier) @name .)) @bind.assign
(for_statement left: (_) @name right: (_) @value) @bind.element
(for_in_clause left: (_) @name right: (_) @value) @bind.element
(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @bind.parameter)
(lambda_parameters (identifier) @bind.parameter)
(typed_parameter . (_) @name type: (_) @type) @bind.parameter
(default_parameter name: (_) @name) @bind.optional
(typed_default_parameter name: (_) @name type: (_) @type) @bind.optional

(function_definition return_type: (_) @returns)
(return_statement (_) @return)
(yield (_) @return)
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @extends))

(lambda body: (_) @body) @scope.function
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope.block
[(for_statement) (while_statement)] @scope.loop
[(elif_clause) (else_clause) (except_clause) (case_clause)] @scope.branch
(if_statement consequence: (_) @scope.branch)
(match_statement
  subject: (identifier) @name
  body: (_ (case_clause (case_pattern (class_pattern . (dotted_name) @type)) consequence: (_) @body))) @narrow
((if_statement
  condition: [
    (call function: (identifier) @_test arguments: (argument_list (_) @name . (_) @type))
    (boolean_operator
      left: (call function: (identifier) @_test arguments: (argument_list (_) @name . (_) @type))
      operator: "and")]
  consequence: (_) @body) @narrow
  (#eq? @_test "isinstance"))
((elif_clause
  condition: (call function: (identifier) @_test arguments: (argument_list (_) @name . (_) @type))
  consequence: (_) @body) @narrow
  (#eq? @_test "isinstance"))
((if_statement
  condition: (not_operator (call function: (identifier) @_test arguments: (argument_list (_) @name . (_) @type)))
  consequence: (block [(return_statement) (raise_statement) (continue_statement)] .)) @narrow
  (#eq? @_test "isinstance"))
((assert_statement . (call function: (identifier) @_test arguments: (argument_list (_) @name . (_) @type))) @narrow
  (#eq? @_test "isinstance"))
((boolean_operator
  left: (call function: (identifier) @_test arguments: (argument_list (_) @name . (_) @type))
  operator: "and"
  right: (_) @body) @narrow
  (#eq? @_test "isinstance"))
((conditional_expression
  . (_) @body
  . (call function: (identifier) @_test arguments: (argument_list (_) @name . (_) @type))) @narrow
  (#eq? @_test "isinstance"))
