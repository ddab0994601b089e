(comment) @comment

(binding attrpath: (_) @name expression: (function_expression body: (function_expression body: (_) @body))) @definition.function
(binding attrpath: (_) @name expression: (function_expression body: (_) @body)) @definition.function
; A name for an import is no definition.
((binding attrpath: (_) @name expression: (_) @_value) @definition.variable (#not-match? @_value "^import [.\\w/-]+$"))

((apply_expression function: (_) @_function argument: (path_expression) @module) @import.value
  (#match? @_function "(^import|callPackage)$"))
(list_expression (path_expression) @import)
(apply_expression
  function: [(variable_expression name: (_) @name) (select_expression attrpath: (attrpath (identifier) @name .))]) @call
(binding attrpath: (attrpath . (identifier) @name .) expression: (apply_expression) @value) @bind.variable
(function_expression) @scope.function
(function_expression universal: (_) @bind.parameter)
(formal name: (_) @bind.parameter)
