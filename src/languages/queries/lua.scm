(comment) @comment

(function_declaration name: (_) @name parameters: (_) body: (_)? @body) @definition.function
(function_definition body: (_)? @body) @function
; A name for an import is no definition.
((chunk [
  (variable_declaration (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value)))
  (assignment_statement (variable_list . [(identifier) (dot_index_expression)] @name) (expression_list . (_) @value))
  ] @definition.variable)
  (#not-match? @value "^require\\b"))
(assignment_statement (variable_list . [(identifier) (dot_index_expression)] @name) (expression_list . (function_definition) @value)) @definition.binding
(field name: [(identifier) @name (string content: (_) @name)] value: (function_definition) @value) @definition.binding

((function_call name: (identifier) @_require arguments: (arguments . (string content: (_) @module))) @import.value
  (#eq? @_require "require"))
(function_call
  name: [(identifier) @name (dot_index_expression field: (_) @name) (method_index_expression method: (_) @name)]) @call
(variable_declaration (assignment_statement (variable_list . (identifier) @name) (expression_list . (_) @value))) @bind.variable
(chunk (return_statement (expression_list . (identifier) @name .)) @export.whole)
