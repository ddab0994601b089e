(formal_parameters [(identifier) (object_pattern) (array_pattern)] @bind.parameter)
(formal_parameters (assignment_pattern left: (_) @name right: (_) @value) @bind.parameter)
(formal_parameters (rest_pattern) @bind.rest)
(field_definition property: (_) @name value: (_) @value) @bind.variable
(class_heritage (_) @extends)
(class_heritage [(identifier) (member_expression)] @use.type)
