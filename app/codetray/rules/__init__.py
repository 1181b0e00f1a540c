"""Architecture rules and views, in the format of code-moniker.

`files` reads rule files into a rulebook, `language` parses the expressions in them, and `evaluation`
evaluates those against a graph. `checker` and `views` put the three together.
"""
