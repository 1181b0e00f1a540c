"""Bringing a snapshot in line with the files on disk: scan, parse, embed, and copy into ChromaDB.

Every stage works out what is left from what is stored, so doing it again is how it resumes.
"""
