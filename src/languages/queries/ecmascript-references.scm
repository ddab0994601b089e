(import_statement . source: (_) @import)
(import_statement (import_clause (identifier) @alias) source: (_) @module) @import.default
(import_statement (import_clause (namespace_import (_) @alias)) source: (_) @module) @import.module
(import_statement (import_clause (named_imports)) source: (_) @module) @import.list
(export_statement (export_clause) source: (_)? @module) @export.list
(import_specifier name: _ @name alias: (_)? @alias) @specifier
(export_specifier name: _ @name alias: _? @alias) @specifier
(export_statement "*" source: (_) @module) @export.all
(export_statement (namespace_export (_) @alias) source: (_) @module) @export.module
(export_statement "default" @alias declaration: (_ name: (_) @name)) @export.name
(export_statement "default" @name value: (_) @value) @bind.variable
(call_expression function: (import) arguments: (arguments . (string) @module)) @import.dynamic
((call_expression function: (identifier) @_require arguments: (arguments . (string) @module)) @import.value
  (#eq? @_require "require"))

(call_expression function: [(identifier) (member_expression) (super)] @name) @call
(call_expression function: (await_expression [(identifier) (member_expression)] @name)) @call
((call_expression
  function: (subscript_expression object: (_) @receiver index: (string . (string_fragment) @name .))) @call
  (#match? @name "^[A-Za-z0-9_$]+$"))
(new_expression constructor: [(identifier) (member_expression) (this)] @name) @call.new
(decorator [(identifier) (member_expression)] @call.decorator)
(arguments [(identifier) (member_expression)] @use)
(array (identifier) @use)
(pair value: [(identifier) (member_expression)] @use)
(shorthand_property_identifier) @use
(return_statement (identifier) @use)
((call_expression function: (member_expression object: [(identifier) (member_expression)] @use property: (_) @_how)) (#any-of? @_how "call" "apply" "bind"))
((assignment_expression right: (identifier) @use) @_whole (#not-match? @_whole "^(module[.])?exports"))

(variable_declarator name: (_) @name value: (_)? @value) @bind.variable
(assignment_expression left: [(identifier) (member_expression) (object_pattern)] @name right: (_) @value) @bind.assign
(augmented_assignment_expression left: [(identifier) (member_expression)] @name ["??=" "||="] right: (_) @value) @bind.assign
(pair
  key: (property_identifier) @name
  value: [(identifier) (member_expression) (call_expression) (new_expression) (object)] @value) @bind.variable
(shorthand_property_identifier) @bind.variable
(object (spread_element (_) @extends))
(for_in_statement left: (_) @name right: (_) @value) @bind.element
(variable_declaration (variable_declarator name: (_) @hoisted))
(for_in_statement kind: "var" left: (_) @hoisted)
(arrow_function parameter: (_) @bind.parameter)
(catch_clause parameter: (_) @bind.variable)
(return_statement (_) @return)

; Accessors inside a property are no symbols.
(method_definition body: (_) @body) @scope.function
(statement_block) @scope.block
(catch_clause) @scope.block
(object) @scope.object
(class) @scope.class
[(for_statement) (for_in_statement) (while_statement) (do_statement)] @scope.loop
[(if_statement) (switch_case)] @scope.branch
(if_statement
  condition: (_ [
    (binary_expression left: (_) @name operator: "instanceof" right: (_) @type)
    (binary_expression (binary_expression left: (_) @name operator: "instanceof" right: (_) @type) "&&")])
  consequence: (_) @body) @narrow
(if_statement
  condition: (_ (unary_expression
    operator: "!"
    argument: (_ (binary_expression left: (_) @name operator: "instanceof" right: (_) @type))))
  consequence: [(return_statement) (throw_statement) (statement_block [(return_statement) (throw_statement)])]) @narrow
(ternary_expression
  condition: (binary_expression left: (_) @name operator: "instanceof" right: (_) @type)
  consequence: (_) @body) @narrow
(binary_expression
  left: (binary_expression left: (_) @name operator: "instanceof" right: (_) @type)
  operator: "&&"
  right: (_) @body) @narrow
