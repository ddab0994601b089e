(parameters (identifier) @bind.parameter)
