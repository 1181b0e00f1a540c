"""Turns a file's text into chunks and search terms. Nothing here knows a repository or an index."""
