"""Rule files, from text to a rulebook. A mistake costs only the rule or view that holds it."""
