"""Segments: the inverted indexes of a few thousand contents, in one file that is mapped from the disk.

A segment has three tables, for words, for names and for texts. Like the contents it holds no path, so every
branch shares it. A content that is in no segment yet is loose: its words and names are loaded into tables in
memory, and its text is scanned.
"""
