"""The HTTP server: its socket, its thread, who may come in, and the routes behind the door."""
