"""Whether the patterns and globs of rules match anything in the repository, and the nearest that would."""
