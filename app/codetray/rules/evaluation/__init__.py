"""Evaluating expressions against the definitions and references in a graph."""
