"""The parts of the `git` tool: what may be asked, how git is run, and what it may show."""
