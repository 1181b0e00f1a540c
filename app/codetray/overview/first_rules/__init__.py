"""Proposing a few rules that the code keeps to already."""
