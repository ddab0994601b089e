(comment) @comment

(rule_set (selectors) @name (block) @body) @definition.selector
(keyframes_statement (keyframes_name) @name (keyframe_block_list) @body) @definition.selector
((declaration (property_name) @name) @definition.variable (#match? @name "^--"))

(import_statement (string_value (string_content) @import))
