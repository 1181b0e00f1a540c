"""What Vue, Svelte and Astro share: files of markup with scripts and expressions in it.

A scanner finds the scripts, which are all that the grammar is shown, and the bits of code in the template,
which the extractor parses one by one. So a fault in one of them spoils no other.
"""
