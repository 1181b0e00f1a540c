"""Answering a query from snapshots. It reads the index and never writes it."""
