"""One module to a group of commands. Each imports its heavy parts inside the command."""
