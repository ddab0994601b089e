(comment) @comment
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute)) @comment
  (#any-of? @_attribute "doc" "typedoc" "moduledoc"))
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute)) @decorator
  (#any-of? @_attribute "spec" "impl" "deprecated"))

((call
  target: (identifier) @_keyword
  (arguments . (alias) @name)
  (do_block . (unary_operator operand: (call target: (identifier) @_attribute)) @doc) @body) @definition.module
  (#eq? @_keyword "defmodule") (#eq? @_attribute "moduledoc"))
((call target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body) @definition.module
  (#any-of? @_keyword "defmodule" "defimpl"))
((call target: (identifier) @_keyword (arguments . (alias) @name) (do_block) @body) @definition.interface
  (#eq? @_keyword "defprotocol"))

((call
  target: (identifier) @_keyword
  (arguments
    . [(identifier) @name (call target: (identifier) @name)
       (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")]
    (keywords)? @body)
  (do_block)? @body) @definition.function
  (#any-of? @_keyword "def" "defp" "defdelegate" "defguard" "defguardp"))
((call
  target: (identifier) @_keyword
  (arguments
    . [(identifier) @name (call target: (identifier) @name)
       (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")]
    (keywords)? @body)
  (do_block)? @body) @definition.macro
  (#any-of? @_keyword "defmacro" "defmacrop"))
((unary_operator operand: (call
  target: (identifier) @_attribute
  (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "::")))) @definition.type
  (#any-of? @_attribute "type" "typep" "opaque"))
((unary_operator operand: (call
  target: (identifier) @_attribute
  (arguments (binary_operator left: (call target: (identifier) @name) operator: "::")))) @definition.function
  (#eq? @_attribute "callback"))
