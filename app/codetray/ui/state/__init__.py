"""What the interface knows of the host, and how it asks. No widgets."""
