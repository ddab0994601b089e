((namespace_definition name: (_) @name) @package (#not-match? @package "^inline"))
(using_declaration "namespace" . (_) @import.all)
(using_declaration "using" . (qualified_identifier) @import.name)
(namespace_alias_definition name: (_) @alias (_) @module .) @import.module

((call_expression function: (template_function name: (_) @name)) @call
  (#not-match? @name "^(static|dynamic|const|reinterpret)_cast$"))
(call_expression
  function: [
    (field_expression field: (template_method name: (_) @name))
    (qualified_identifier name: [
      (identifier) @name
      (template_function name: (_) @name)
      (qualified_identifier name: [(identifier) @name (template_function name: (_) @name) (qualified_identifier name: (identifier) @name)])])
  ]) @call
(new_expression type: [(type_identifier) @name (template_type name: (_) @name) (qualified_identifier name: (type_identifier) @name)]) @call.new

(optional_parameter_declaration type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)]) @bind.optional
(variadic_parameter_declaration declarator: [(_ (identifier) @name) (_ (_ (identifier) @name))]) @bind.rest
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @name)) @bind.variable
(for_range_loop declarator: [(identifier) @name (_ (identifier) @name)] right: (_) @value) @bind.element

(field_declaration type: (_) @returns declarator: [(function_declarator) (_ (function_declarator))])
(trailing_return_type (type_descriptor type: (_) @returns))
(base_class_clause [(type_identifier) (template_type) (qualified_identifier)] @extends)
(alias_declaration type: (type_descriptor type: (_) @extends))
(for_range_loop) @scope.loop
[(type_parameter_declaration (type_identifier) @name) (optional_type_parameter_declaration name: (_) @name)] @bind.generic
