"""The theme, and the widgets that pages are made of. None of them knows what Codetray does."""
