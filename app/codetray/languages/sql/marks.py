"""What the reader for SQL tells its resolver."""

QUOTED = "quoted"  # The mark of a definition whose name keeps its case.


def target_mark(kind: str, names: list[str]) -> str:
    """Return the mark of a use whose place tells its kind. Names without quotes are in lower case."""
    return f"{kind}={'.'.join(names)}"


def marked_target(marks: str) -> tuple[str, list[str]]:
    """Return the kind and the names in a use's mark. The kind is empty if it has none."""
    kind, _, names = marks.partition("=")
    return kind, names.split(".")
