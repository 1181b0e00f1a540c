"""Installing the single file for one user, updating it, and removing Codetray."""
