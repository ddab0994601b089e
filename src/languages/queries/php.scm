(comment) @comment
(attribute_list) @decorator

(class_declaration name: (_) @name body: (_) @body) @definition.class
(trait_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(function_definition name: (_) @name body: (_) @body) @definition.function
((method_declaration name: (_) @name body: (_)? @body) @definition.constructor (#eq? @name "__construct"))
(method_declaration name: (_) @name body: (_)? @body) @definition.method
(anonymous_function body: (_) @body) @function
(arrow_function body: (_) @body) @function
(property_declaration (property_element name: (variable_name (name) @name))) @definition.field
(const_declaration (const_element . (name) @name)) @definition.constant
(enum_case name: (_) @name) @definition.constant
