"""The tray icon and the window. They use only the contract, and never block the main thread."""
