"""The first-run guide, which leads to an agent's first call."""
