"""Listing, reading, asking git about and building a checkout, or a hidden worktree of any branch."""
