"""Rule files, from text to a rulebook. An error disables only the rule or view that holds it."""
