[(comment) (marginalia)] @comment

(create_table (object_reference name: (_) @name) (column_definitions)? @body) @definition.struct
(create_view (object_reference name: (_) @name) (create_query) @body) @definition.struct
(create_materialized_view (object_reference name: (_) @name) (create_query) @body) @definition.struct
(create_type (object_reference name: (_) @name)) @definition.type
(column_definitions (column_definition name: (_) @name) @definition.field)
(create_function (keyword_function) . (object_reference name: (_) @name) (function_body)? @body) @definition.function
(create_trigger (keyword_trigger) . (object_reference name: (_) @name)) @definition.function
(create_index column: (_) @name) @definition.variable
(create_sequence (object_reference name: (_) @name)) @definition.variable
(create_schema . (identifier) @name) @definition.module

(invocation (object_reference name: (_) @call))
(create_trigger [(keyword_function) (keyword_procedure)] . (object_reference name: (_) @call))
(relation (object_reference name: (_) @use.type))
; The mask turns psql's \i into this.
((comment) @import.all (#match? @import.all "^--<"))
