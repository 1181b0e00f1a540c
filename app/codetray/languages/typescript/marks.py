"""The name that the TypeScript extractor and resolver agree on."""

WHOLE = "exports"  # The name under which a module exports what it assigns to `module.exports`.
