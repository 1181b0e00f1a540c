"""The look, and the parts that pages are made of. None of them knows what Codetray does."""
