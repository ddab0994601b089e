(comment) @comment

(function_definition name: (_) @name body: (_) @body) @definition.function
(program (variable_assignment name: (variable_name) @name) @definition.variable)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @definition.variable)

((command name: (command_name) @_command . argument: [(word) @import.all (_ [(string_content) (word)] @import.all .)])
  (#any-of? @_command "source" "."))
((command name: (command_name (word) @name)) @call (#match? @name "^[\\w-]+(::[\\w-]+)*$"))
