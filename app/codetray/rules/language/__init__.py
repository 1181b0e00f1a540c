"""Expressions and patterns, from text to checked trees. Nothing here knows a graph or a file."""
