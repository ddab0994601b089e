(comment) @comment

(binding attrpath: (_) @name expression: (function_expression body: (function_expression body: (_) @body))) @definition.function
(binding attrpath: (_) @name expression: (function_expression body: (_) @body)) @definition.function
; A name for an import is no definition.
((binding attrpath: (_) @name expression: (_) @_value) @definition.variable (#not-match? @_value "^import [.\\w/-]+$"))
