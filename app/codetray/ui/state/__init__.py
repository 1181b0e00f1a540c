"""What the interface knows of the host, and how it asks. There are no widgets here."""
