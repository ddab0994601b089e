[(line_comment) (block_comment)] @comment
(source_file (string_literal) @comment)
(module_definition (block (string_literal) @comment))

(module_definition name: (_) @name (block)? @body) @definition.module
(struct_definition (type_head [(identifier) @name (_ . [(identifier) @name (_ . (identifier) @name)])]) (block)? @body) @definition.struct
(abstract_definition (type_head [(identifier) @name (_ . [(identifier) @name (_ . (identifier) @name)])])) @definition.type
(struct_definition (block [(identifier) (typed_expression . (identifier) @name)] @definition.field))
(function_definition
  (signature [
    (identifier) @name
    (call_expression . (_) @name)
    (typed_expression . (call_expression . (_) @name))
    (where_expression . [(call_expression . (_) @name) (typed_expression . (call_expression . (_) @name))])])
  (block)? @body) @definition.function
(assignment
  . [(call_expression . (_) @name)
     (typed_expression . (call_expression . (_) @name))
     (where_expression . (call_expression . (_) @name))]
  (operator) . (_) @body) @definition.function
(macro_definition (signature (call_expression . (_) @name)) (block)? @body) @definition.macro
[(arrow_function_expression) (do_clause)] @function
(const_statement [
  (assignment . [(identifier) @name (parametrized_type_expression . (identifier) @name) (typed_expression . (identifier) @name)])
  (global_statement (assignment . (identifier) @name))]) @definition.constant
((macrocall_expression
  (macro_identifier) @_macro
  (macro_argument_list . [(identifier) @name (typed_expression . (identifier) @name)])) @definition.enum
  (#eq? @_macro "@enum"))

((call_expression . (identifier) @_include (argument_list (string_literal (content) @import.all))) (#eq? @_include "include"))
(using_statement [(identifier) (import_path)] @import)
(import_statement [(identifier) (import_path)] @import)
(using_statement (selected_import . (_) @import))
(import_statement (selected_import . (_) @module (_) @name) @import)
(call_expression . [(identifier) @name (field_expression (identifier) @name .)]) @call
(broadcast_call_expression . (identifier) @name) @call
(macrocall_expression (macro_identifier (identifier) @name)) @call
(signature) @inert
(assignment . [(call_expression) (typed_expression) (where_expression)] @inert)
