"""The tray icon and the window. They speak only the contract, and never block the main thread."""
