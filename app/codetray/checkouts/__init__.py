"""The `ls`, `read_file`, `git` and `make` tools, on a checkout or a hidden worktree of any branch."""
