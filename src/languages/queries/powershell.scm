(comment) @comment

(function_statement (function_name) @name "{" @body) @definition.function
(class_statement . (simple_name) @name "{" @body) @definition.class
(enum_statement (simple_name) @name "{" @body) @definition.enum
(enum_member (simple_name) @name) @definition.constant
(class_method_definition (simple_name) @name "{" @body) @definition.method
(class_property_definition (variable) @name) @definition.field

((command (command_invokation_operator) @_operator command_name: (_) @import.all) (#eq? @_operator "."))
((command command_name: (command_name) @_command command_elements: (_ [(generic_token) (array_literal_expression)] @import.all))
  (#match? @_command "^[Ii]mport-[Mm]odule$"))
(command command_name: (command_name) @name) @call
(invokation_expression (member_name (simple_name) @name)) @call
(class_statement ":" (simple_name) @extends)
