; Lower-case tags are HTML.
((jsx_opening_element name: (_) @call.component) (#match? @call.component "^[A-Z]|\\."))
((jsx_self_closing_element name: (_) @call.component) (#match? @call.component "^[A-Z]|\\."))
(jsx_expression [(identifier) (member_expression)] @use)
