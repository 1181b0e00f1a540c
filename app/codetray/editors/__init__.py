"""The user's editors: connecting them to the endpoint, and opening files in them."""
