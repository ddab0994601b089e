[(comment) (documentation_comment)] @comment
(annotation) @decorator

(class_definition name: (_) @name body: (_) @body) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(extension_declaration "extension" @name class: (type_identifier) @owner body: (_) @body) @definition.extension
(type_alias "typedef" . (type_identifier) @name . ["=" (type_parameters)]) @definition.type
(type_alias (type_identifier) @name . (formal_parameter_list)) @definition.type

; A body is the sibling of its signature.
((method_signature [
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
  . (function_body) @body)
(declaration [
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.constructor
((method_signature [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @definition.property
  . (function_body) @body)
((method_signature [(function_signature name: (_) @name) (operator_signature (binary_operator) @name)]) @definition.method
  . (function_body) @body)
(declaration (function_signature name: (_) @name)) @definition.method
(declaration (getter_signature name: (_) @name)) @definition.property
((function_signature name: (_) @name) @definition.function . (function_body) @body)
((getter_signature name: (_) @name) @definition.property . (function_body) @body)
(function_expression body: (_) @body) @function

(declaration (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)])) @definition.field
(program (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)] @definition.variable))
(enum_constant name: (_) @name) @definition.constant

(import_specification (configurable_uri (uri) @module) (identifier) @alias) @import.module
(import_specification (configurable_uri (uri) @import.all) . [";" (combinator)])
(library_export (configurable_uri (uri) @export.all))
(part_directive (uri) @import.all)
(part_of_directive (uri) @import.all)
((identifier) @call . (selector (argument_part)))
((selector (_ (identifier) @call.member)) . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @call.member) . (argument_part))
(new_expression (type_identifier) @name) @call.new
(const_object_expression (type_identifier) @name) @call.new
(formal_parameter (type_identifier)? @type name: (identifier) @name) @bind.parameter
(initialized_variable_definition name: (identifier) @name . value: (identifier) @value . (selector (argument_part)) .) @bind.variable
(initialized_variable_definition (type_identifier)? @type name: (identifier) @name) @bind.variable
(declaration (type_identifier) @type (initialized_identifier_list (initialized_identifier . (identifier) @name))) @bind.variable
(function_signature . (type_identifier) @returns)
(superclass (type_identifier) @extends)
(mixins (type_identifier) @extends)
(interfaces (type_identifier) @extends)
