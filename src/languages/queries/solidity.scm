(comment) @comment

(contract_declaration name: (_) @name body: (_) @body) @definition.class
(library_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(struct_declaration name: (_) @name body: (_) @body) @definition.struct
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(user_defined_type_definition name: (_) @name) @definition.type
(event_definition name: (_) @name) @definition.type
(error_declaration name: (_) @name) @definition.type
(function_definition name: (_) @name body: (_)? @body) @definition.function
(modifier_definition name: (_) @name body: (_)? @body) @definition.function
(constructor_definition "constructor" @name body: (_) @body) @definition.constructor
(fallback_receive_definition ["fallback" "receive"] @name body: (_)? @body) @definition.method
(state_variable_declaration name: (_) @name) @definition.field
(struct_member name: (_) @name) @definition.field
(constant_variable_declaration name: (_) @name) @definition.constant

(import_directive !import_name !alias source: (_) @import.all)
(import_directive !import_name alias: (_) @alias source: (_) @module) @import.module
(import_directive import_name: (_) @name . "as" . alias: (_) @alias source: (_) @module) @import.name
(import_directive import_name: (_) @name . ["," "}"] source: (_) @module) @import.name
(call_expression function: (expression [(identifier) @name (member_expression property: (_) @name)])) @call
(modifier_invocation . (identifier) @name) @call
(emit_statement name: (expression (identifier) @name)) @call
(new_expression name: (type_name . (user_defined_type) .) @name) @call.new
(parameter type: (_) @type name: (_) @name) @bind.parameter
(variable_declaration type: (_) @type name: (_) @name) @bind.variable
(state_variable_declaration type: (_) @type name: (_) @name) @bind.variable
(inheritance_specifier ancestor: (_) @extends)
