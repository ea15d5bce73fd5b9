"""The `rankfold` command, the rule lab and the embedded servers."""
