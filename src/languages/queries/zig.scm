(comment) @comment

(function_declaration name: (_) @name body: (_)? @body) @definition.function
(test_declaration [(string (string_content) @name) (identifier) @name] (block) @body) @definition.function
(variable_declaration . (identifier) @name [(struct_declaration "{" @body) (union_declaration "{" @body) (opaque_declaration "{" @body)]) @definition.struct
(variable_declaration . (identifier) @name [(enum_declaration "{" @body) (error_set_declaration "{" @body)]) @definition.enum
; A generic type is a function that returns one.
(return_expression "return" @owner (struct_declaration)) @container
(enum_declaration (container_field name: (_) @name) @definition.constant)
(container_field name: (identifier) @name) @definition.field
(block) @function
; A name for an import is no definition.
((variable_declaration ["const" "var"] . (identifier) @name (_) @_value .) @definition.variable
  (#not-match? @_value "^(@import\\(|std\\.[\\w.]+$)"))
