"""Searching, as both the Search page and the first run offer it."""
