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

((builtin_function (builtin_identifier) @_builtin (arguments (string (string_content) @module))) @import.value
  (#eq? @_builtin "@import"))
(call_expression function: [(identifier) @name (field_expression member: (_) @name)]) @call
(variable_declaration ["const" "var"] . (identifier) @name type: (_)? @type "=" . (_) @value) @bind.variable
(container_field name: (identifier) @name type: (_) @type) @bind.variable
(parameter name: (_) @name type: (_) @type) @bind.parameter
(payload (identifier) @bind.variable)
(function_declaration type: (_) @returns)
((source_file (variable_declaration (builtin_function (builtin_identifier) @module) @import.value)) (#eq? @module "@This"))
