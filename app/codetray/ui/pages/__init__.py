"""The pages of the window, and the lists and sheets that belong to them."""
