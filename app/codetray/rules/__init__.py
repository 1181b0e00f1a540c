"""Architecture rules and views, in the format of code-moniker.

`files` reads rule files into a rulebook, `language` parses the expressions in them, and `evaluation`
evaluates those against a graph. `workspace` runs the rules whose subjects lie across files, and `matches`
finds the patterns that match nothing. `checker` and `views` put them together.
"""
