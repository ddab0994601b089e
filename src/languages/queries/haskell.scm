[(comment) (haddock)] @comment
(pragma) @decorator

(data_type name: (_) @name constructors: (_)? @body) @definition.type
(newtype name: (_) @name) @definition.type
(type_synomym name: (_) @name) @definition.type
(type_family name: (_) @name) @definition.type
(data_family name: (_) @name) @definition.type
(class name: (_) @name declarations: (_)? @body) @definition.interface
(instance "instance" @name name: (_) @owner declarations: (_)? @body) @definition.extension
(data_constructor constructor: (_ name: (constructor) @name)) @definition.constant
(field name: (field_name) @name) @definition.field

(signature name: (_) @name) @definition.prototype
(function name: (_) @name . (patterns) . (match) @body) @definition.function
(function name: (_) @name) @definition.function
(function . (infix operator: [(operator) @name (infix_id (variable) @name)]) (match) @body) @definition.function
(declarations (bind name: (_) @name (match) @body) @definition.function)
(instance_declarations (bind name: (_) @name (match) @body) @definition.function)
(class_declarations (bind name: (_) @name (match) @body) @definition.function)

(import module: (_) @module alias: (_) @alias) @import.module
(import module: (_) @import.all !alias)
(apply function: [(variable) @name (qualified id: (variable) @name)]) @call
((infix left_operand: [(variable) @call (qualified id: (variable) @call)] operator: (operator) @_operator)
  (#any-of? @_operator "$" "$!" "." "<$>" "=<<"))
(infix_id (variable) @call)
(patterns (variable) @bind.parameter)
(lambda) @scope.function
