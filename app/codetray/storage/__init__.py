"""What Codetray keeps: SQLite is the record, and ChromaDB a copy of its vectors that can be rebuilt."""
