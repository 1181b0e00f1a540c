"""The map of the code: where its boxes go, how it is drawn, and its page."""
