"""Jupyter notebooks, read for their cells' source and not for their outputs."""

import json
import re

_SOURCE_KEY = re.compile(r'\s*"(source|input)"\s*:\s*\[\s*$')


def notebook_source(text: str) -> str | None:
    """Return the source of a notebook's cells, or None when `text` is not a notebook.

    Jupyter writes each line of source on a line of its own. That line keeps its number here, with blank
    lines between cells, so results point into the real file. In a notebook written any other way, lines
    count through the cells' source.
    """
    try:
        notebook = json.loads(text)
        sheets = notebook.get("worksheets", [notebook])  # Notebooks before version 4 have worksheets.
        cells = [cell.get("source", cell.get("input", "")) for sheet in sheets for cell in sheet["cells"]]
        source = "\n\n".join("".join(cell).rstrip("\n") for cell in cells)
        aligned = _aligned(text)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    chosen = aligned if aligned.split() == source.split() else source
    return chosen.encode(errors="replace").decode()


def _aligned(text: str) -> str:
    lines = []
    in_source = False
    for line in text.split("\n"):
        item = line.strip().rstrip(",")
        if (
            in_source
            and len(item) > 1
            and item[0] == item[-1] == '"'
            and '", "' not in item.replace('\\"', "")
        ):
            lines.append(json.loads(item).rstrip("\r\n").replace("\n", " "))
        else:
            lines.append("")
            in_source = bool(_SOURCE_KEY.match(line))
    return "\n".join(lines)
