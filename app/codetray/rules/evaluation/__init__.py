"""Asking expressions of the definitions and references in a graph."""
