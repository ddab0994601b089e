(comment) @comment

((element
  (start_tag
    (attribute (attribute_name) @_attribute (quoted_attribute_value (attribute_value) @name))
    ">" @body)) @definition.element
  (#eq? @_attribute "id"))

((attribute (attribute_name) @_attribute (quoted_attribute_value (attribute_value) @import))
  (#eq? @_attribute "src"))
