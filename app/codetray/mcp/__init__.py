"""The MCP face. Only `server` touches sockets and threads; tools reach data through `context`."""
