(command_name (word) @calls)
