(comment) @comment
(annotation) @decorator

(class_name_statement name: (_) @name) @definition.class
(class_definition name: (_) @name body: (_) @body) @definition.class
(enum_definition name: (_) @name body: (_) @body) @definition.enum
(enumerator left: (_) @name) @definition.constant
(function_definition name: (_) @name body: (_)? @body) @definition.function
(constructor_definition "_init" @name body: (_) @body) @definition.function
(lambda body: (_) @body) @function
(signal_statement name: (_) @name) @definition.field
((const_statement name: (_) @name value: (_) @_value) @definition.constant (#not-match? @_value "^preload\\(.*\\.gd"))
(variable_statement name: (_) @name) @definition.variable

((call . (identifier) @_load arguments: (arguments . (string) @module)) @import.value (#any-of? @_load "preload" "load"))
(source [(extends_statement [(string) (type)] @import.all) (class_name_statement (extends_statement [(string) (type)] @import.all))])
(call . (identifier) @name) @call
(attribute_call . (identifier) @call.member)
(const_statement name: (_) @name value: (_) @value) @bind.variable
(variable_statement name: (_) @name type: (type)? @type value: (_)? @value) @bind.variable
(parameters (identifier) @bind.parameter)
(typed_parameter . (identifier) @name type: (_) @type) @bind.parameter
(function_definition return_type: (_) @returns)
(class_definition (extends_statement (type) @extends))
