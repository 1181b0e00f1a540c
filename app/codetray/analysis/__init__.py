"""The one way to read the index: a `Snapshot`, and the cache, paging and disk check that questions share.

Nothing here writes the index, and nothing here knows any one question. Those are in `features`.
"""
