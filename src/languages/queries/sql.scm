[(comment) (marginalia)] @comment

; Definitions come from sql-definitions.ts.
(invocation (object_reference name: (_) @call))
(create_trigger [(keyword_function) (keyword_procedure)] . (object_reference name: (_) @call))
(relation (object_reference name: (_) @use.type))
; The mask turns psql's \i into this.
((comment) @import.all (#match? @import.all "^--<"))
