"""The machine around the app: its folders, files, keyring, logs and child processes."""
