[(comment) (multiline_comment)] @comment
(attribute) @decorator

(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration declaration_kind: "extension" @name name: (_) @owner body: (_) @body) @definition.extension
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition.type

(function_declaration "func" . _ @name body: (_) @body) @definition.function
(protocol_function_declaration "func" . _ @name) @definition.method
(init_declaration "init" @name body: (_)? @body) @definition.constructor
(deinit_declaration "deinit" @name body: (_) @body) @definition.method
(subscript_declaration "subscript" @name (computed_property) @body) @definition.property
[(lambda_literal) (willset_didset_block)] @function

(property_declaration name: (pattern (simple_identifier) @name) computed_value: (_) @body) @definition.property
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @definition.property
(property_declaration name: (pattern (simple_identifier) @name)) @definition.variable
(enum_entry name: (simple_identifier) @name) @definition.constant
