"""One folder a language: how to recognise its files, read them, and link them."""
