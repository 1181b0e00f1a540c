"""The one process that owns the data: its lock, its wiring, and the order in which it shuts down."""
