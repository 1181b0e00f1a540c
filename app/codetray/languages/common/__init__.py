"""The tree walkers and the resolver bases that the languages build on."""
