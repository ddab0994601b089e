(use_declaration argument: (_) @import.tree)
(mod_item name: (_) @import.module !body)
(extern_crate_declaration name: (_) @module alias: (_)? @alias) @import.module

(call_expression
  function: [
    (identifier) @name
    (scoped_identifier name: (_) @name)
    (field_expression field: (field_identifier) @name)
    (generic_function function: [(identifier) @name (scoped_identifier name: (_) @name) (field_expression field: (_) @name)])
  ]) @call
(macro_invocation macro: [(identifier) @name (scoped_identifier name: (_) @name)]) @call
(arguments [(identifier) (scoped_identifier)] @use)
[(type_identifier) (scoped_type_identifier)] @use.type

(let_declaration pattern: (_) @name type: (_)? @type value: (_)? @value) @bind.variable
; Some(x) and Ok(x) take what a value holds.
((_ pattern: (tuple_struct_pattern type: (_) @_variant . [(identifier) @name (ref_pattern (identifier) @name) (mut_pattern (identifier) @name)] .) value: (_) @value) @bind.element
  (#any-of? @_variant "Some" "Ok"))
((match_expression
  value: (_) @value
  body: (_ (match_arm pattern: (_ (tuple_struct_pattern type: (_) @_variant . (identifier) @name .))))) @bind.element
  (#any-of? @_variant "Some" "Ok"))
(tuple_struct_pattern type: (_) (identifier) @bind.variable)
(field_pattern [(shorthand_field_identifier) (identifier)] @bind.variable)
(for_expression pattern: (_) @name value: (_) @value) @bind.element
(field_declaration name: (_) @name type: (_) @type) @bind.variable
(const_item name: (_) @name type: (_) @type) @bind.variable
(static_item name: (_) @name type: (_) @type) @bind.variable
(parameter pattern: (_) @name type: (_) @type) @bind.parameter
(closure_parameters (identifier) @bind.parameter)
(where_predicate left: (type_identifier) @name bounds: (trait_bounds . (_) @type)) @bind.generic
(type_parameter name: (_) @name bounds: (trait_bounds . (_) @type)?) @bind.generic

(function_item return_type: (_) @returns)
(function_signature_item return_type: (_) @returns)
(impl_item trait: (_) @type type: (_) @name) @extends
((impl_item trait: (_) @_trait type: (_) @name body: (_ (type_item type: (_) @type))) @extends
  (#match? @_trait "Deref$"))
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @extends))
(type_item type: (_) @extends)

[(block) (match_arm) (if_expression)] @scope.block
[(for_expression) (while_expression)] @scope.loop
