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

((call target: (identifier) @_keyword (arguments . (alias) @module (keywords (pair value: (alias) @alias)))) @import.module
  (#eq? @_keyword "alias"))
((call target: (identifier) @_keyword (arguments . [(alias) (dot)] @import.modules .)) (#eq? @_keyword "alias"))
((call target: (identifier) @_keyword (arguments . (alias) @import.all)) (#eq? @_keyword "import"))
((call target: (identifier) @_keyword (arguments . (alias) @import)) (#any-of? @_keyword "use" "require"))
((call target: (identifier) @name) @call
  (#not-match? @name "^(def\\w*|alias|import|use|require|if|unless|case|cond|with|for|quote|unquote)$"))
(call target: (dot left: (alias) right: (identifier) @name)) @call
(binary_operator operator: "|>" right: (identifier) @call)
((call target: (identifier) @_keyword (arguments . [(call) @inert (binary_operator left: (call) @inert)]))
  (#match? @_keyword "^def(p|macrop?|guardp?|delegate)?$"))
(unary_operator operator: "@" operand: (call target: (identifier) @inert))
((unary_operator operator: "@" operand: (call target: (identifier) @_attribute)) @inert
  (#any-of? @_attribute "spec" "type" "typep" "opaque" "callback"))
