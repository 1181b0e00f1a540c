"""The contract over HTTP, for Codetray's own commands. It stays light: every command pays its imports."""
