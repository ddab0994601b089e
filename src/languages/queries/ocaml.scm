(comment) @comment

(let_binding pattern: [(value_name) (parenthesized_operator)] @name (parameter) body: (_) @body) @definition.function
(let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)] @body) @definition.function
(let_binding pattern: [(value_name) (parenthesized_operator)] @name) @definition.variable
[(let_expression) (fun_expression)] @function
(external (value_name) @name) @definition.function
(value_specification [(value_name) (parenthesized_operator)] @name) @definition.function
(type_binding name: (_) @name body: (_)? @body) @definition.type
(exception_definition (constructor_declaration (constructor_name) @name)) @definition.type
(constructor_declaration (constructor_name) @name) @definition.constant
(field_declaration (field_name) @name) @definition.field
((module_binding (module_name) @name body: (_) @body) @definition.module (#not-match? @body "^[A-Z][\\w.]*$"))
(module_binding (module_name) @name !body) @definition.module
(module_type_definition (module_type_name) @name body: (_)? @body) @definition.interface
(class_binding (class_name) @name body: (_)? @body) @definition.class
(method_definition (method_name) @name body: (_)? @body) @definition.method

(open_module (module_path) @import.all)
(include_module (module_path) @import.all)
(module_binding (module_name) @alias body: (module_path) @module) @import.module
(application_expression function: (value_path (value_name) @name)) @call
((infix_expression operator: (_) @_operator right: (value_path (value_name) @call)) (#eq? @_operator "|>"))
(parameter pattern: (value_pattern) @bind.parameter)
