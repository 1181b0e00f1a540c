"""ChromaDB, embedded or on a server. SQLite has every vector too, so any store can be filled again.

It runs in a child process: its writes hold the GIL, and a damaged store can segfault.
"""
