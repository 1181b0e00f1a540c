"""The tools. `table` lists them all, and the other modules shape the replies that need more than text."""
