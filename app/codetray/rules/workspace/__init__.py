"""The `workspace.group` and `workspace.path` rules, whose subjects lie across files."""
