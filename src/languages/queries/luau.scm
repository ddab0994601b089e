(type_definition name: [(identifier) @name (generic_type . (identifier) @name)]) @definition.type

; require(script.Parent.Name)
((function_call name: (identifier) @_require arguments: (arguments . (dot_index_expression field: (_) @module))) @import.value
  (#eq? @_require "require"))
(parameter . (identifier) @bind.parameter)
