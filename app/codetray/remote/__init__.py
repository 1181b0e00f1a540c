"""The contract over HTTP, for Codetray's own commands. It imports little, so that they start quickly."""
