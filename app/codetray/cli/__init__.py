"""The command line: a client of the host."""
