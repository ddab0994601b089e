(comment) @comment
(decorator) @decorator

(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(class_declaration name: (_) @name body: (_) @body) @definition.class
((method_definition name: (_) @name body: (_) @body) @definition.constructor (#eq? @name "constructor"))
(method_definition name: (_) @name body: (_) @body) @definition.method

(return_statement (function_expression name: (_) @name body: (_) @body) @definition.function)
(arguments (function_expression name: (_) @name body: (_) @body) @definition.function)

(arrow_function body: (_) @body) @function
(function_expression body: (_) @body) @function
(generator_function body: (_) @body) @function

; export default function () {}, export default () => {}
(export_statement "default" @name value: (_) @value) @definition.binding

(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
; A name for an import is no definition.
((variable_declarator name: (identifier) @name value: (_) @value) @definition.variable
  (#not-match? @value "^require\\("))

; module.exports = function name() {}, module.exports = class Name {}
((assignment_expression
  left: (member_expression) @_target
  right: (function_expression name: (_) @name) @value) @definition.binding
  (#eq? @_target "module.exports"))
(assignment_expression right: (class name: (_) @name body: (_) @body)) @definition.class

; X.prototype.m = …, this.m = …, exports.m = …, m = …
((assignment_expression
  left: (member_expression object: (_) @owner property: (_) @name) @_target
  right: (_) @value) @definition.binding
  (#not-eq? @_target "module.exports"))
((assignment_expression
  left: (member_expression property: (_) @name) @_target
  right: [(arrow_function) (function_expression !name)] @value) @definition.binding
  (#eq? @_target "module.exports"))
(assignment_expression left: (identifier) @name right: (_) @value) @definition.binding
(pair key: [(property_identifier) @name (string (string_fragment) @name)] value: (_) @value) @definition.binding

; X.prototype = { … }, module.exports = { … }, Object.assign(X.prototype, { … })
(assignment_expression left: (_) @owner right: (object)) @container
((call_expression
  function: (member_expression) @_function
  arguments: (arguments . (_) @owner . (object))) @container
  (#any-of? @_function "Object.assign" "Object.defineProperties"))

((call_expression
  function: (member_expression) @_function
  arguments: (arguments . (_) @owner . (string (string_fragment) @name) . (object) @body)) @definition.property
  (#eq? @_function "Object.defineProperty"))
((pair key: (property_identifier) @name value: (object . (_) @_first) @body) @definition.property
  (#match? @_first "^(get\\s*(:\\s*(function\\s*)?)?\\(\\s*\\)|value\\s*(:\\s*(async )?function|\\()|(enumerable|configurable|writable)\\s*:)"))
