"""One folder a language: how to recognise its files, extract their facts, and link them.

`spec.py` says what a folder declares, and `registry.py` finds the folders. docs/languages.md shows how to
add one.
"""
