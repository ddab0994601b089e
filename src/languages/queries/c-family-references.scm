(preproc_include path: [(string_literal) (system_lib_string)] @import)

(call_expression function: [(identifier) @name (field_expression field: (field_identifier) @name)]) @call
(argument_list (identifier) @use)
(initializer_list (identifier) @use)
(initializer_pair value: (identifier) @use)
(assignment_expression right: (identifier) @use)
(type_identifier) @use.type

(parameter_declaration
  type: (_) @type
  declarator: [
    (identifier) @name
    (_ (identifier) @name)
    (_ (_ (identifier) @name))
    (function_declarator declarator: (_ (_ (identifier) @name)))]) @bind.parameter
(declaration
  type: (_) @type
  declarator: [
    (identifier) @name
    (pointer_declarator declarator: (identifier) @name)
    (function_declarator declarator: (parenthesized_declarator (_ (identifier) @name)))
    (init_declarator declarator: [(identifier) @name (_ (identifier) @name)] value: (_) @value)]) @bind.variable
(field_declaration
  type: (_) @type
  declarator: [(field_identifier) @name (pointer_declarator declarator: (field_identifier) @name)]) @bind.variable

(function_definition type: (_) @returns)
(type_definition type: [(type_identifier) @extends (struct_specifier name: (_) @extends !body)])
(compound_statement) @scope.block
(for_statement) @scope.loop
