"""MCP over stdio, relayed to the host's HTTP endpoint. Every editor window runs one, so it stays light."""

from codetray.remote.bridge.stdio import run_bridge

__all__ = ["run_bridge"]
