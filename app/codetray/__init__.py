"""One local MCP endpoint to one index of your code.

The public interface is the `codetray` command and its MCP tools. In Python, only `__version__` and
`codetray.main.main` are public; every other module is internal.
"""

__version__ = "0.1.0"
