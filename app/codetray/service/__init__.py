"""The contract, served in process. `core` wires it together; each other module serves one feature."""
