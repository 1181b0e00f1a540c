"""Retrieving and ranking the hits of a search. It reads snapshots, and never writes the index."""
