"""Tools of MCP servers: finding them, calling them, and installing a server."""
