"""The user's folders, read-only: which files count, what they say, and what git knows of them."""
