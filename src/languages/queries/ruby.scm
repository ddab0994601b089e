(comment) @comment

(class name: (_) @name body: (_)? @body) @definition.class
(module name: (_) @name body: (_)? @body) @definition.module
(program (method name: (_) @name body: (_)? @body) @definition.function)
((method name: (_) @name body: (_)? @body) @definition.constructor (#eq? @name "initialize"))
(method name: (_) @name body: (_)? @body) @definition.method
(singleton_method name: (_) @name body: (_)? @body) @definition.method
(alias name: (identifier) @name) @definition.method
((call method: (identifier) @_macro arguments: (argument_list . (simple_symbol) @name) block: (_)? @body) @definition.method
  (#any-of? @_macro "define_method" "alias_method"))
((call method: (identifier) @_macro arguments: (argument_list (simple_symbol) @name)) @definition.field
  (#any-of? @_macro "attr_reader" "attr_writer" "attr_accessor"))
((assignment left: (constant) @name right: (call receiver: (constant) @_maker)) @definition.class
  (#any-of? @_maker "Struct" "Class" "Data"))
(assignment left: (constant) @name) @definition.constant
; What a test's block defines is its own.
(program (call block: (_) @function))
