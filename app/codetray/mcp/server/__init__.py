"""The HTTP server: its socket, its thread, its authentication and its routes."""
