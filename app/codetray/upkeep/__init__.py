"""What the host does unasked: following changes on disk, repairing its stores, and cleaning up."""
