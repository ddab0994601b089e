(comment) @comment
(decorator) @decorator

(function_definition name: (identifier) @name body: (block . (expression_statement (string) @doc)?) @body) @definition.function
(class_definition name: (identifier) @name body: (block . (expression_statement (string) @doc)?) @body) @definition.class
(assignment left: (identifier) @name) @definition.variable
(type_alias_statement left: (type . (_) @name)) @definition.type
