"""A map in words, for its captions, its list and screen readers."""

from codetray.contract.code_map import CodeMap, MapArrow, MapBox
from codetray.contract.phrases import count
from codetray.contract.repos import Freshness
from codetray.ui.kit.text import joined
from codetray.ui.map.picture import MapPicture


def box_facts(box: MapBox) -> str:
    return joined(
        count(box.files, "file") if box.kind != "file" else None,
        count(box.lines, "line"),
        f"{count(box.violations, 'rule violation')} inside" if box.violations else None,
    )


def arrow_title(code_map: CodeMap, arrow: MapArrow) -> str:
    return f"{code_map.boxes[arrow.source].name} → {code_map.boxes[arrow.target].name}"


def arrow_facts(picture: MapPicture, arrow: MapArrow) -> list[str]:
    cycle = "closes a cycle" if arrow in picture.layout.backward else "in a cycle" if arrow.in_cycle else None
    return [joined(count(arrow.files, "file"), cycle), *(f"breaks {one}" for one in rule_names(arrow))]


def rule_names(arrow: MapArrow) -> list[str]:
    return [one.rpartition(".")[2] for one in arrow.broken_rules]


def legend(picture: MapPicture) -> str:
    """Return what the picture's marks mean, and what it leaves out."""
    code_map, drawn = picture.map, len(picture.layout.routes)
    arrows = code_map.arrows
    is_missing = code_map.index.state is Freshness.UNAVAILABLE
    sentences = {
        "The folder is missing, so this is how it last was.": is_missing,
        "An arrow points to what a part uses.": bool(arrows),
        "Codetray found no uses between these parts.": not arrows and not code_map.so_far,
        f"The {drawn} main ones of {len(arrows)} are drawn.": drawn < len(arrows),
        "↻ marks the parts of a cycle, and a dashed arrow closes it.": bool(picture.layout.backward),
        "A red cross marks a broken rule.": any(one.broken_rules for one in arrows)
        or any(one.violations for one in code_map.boxes),
        "Some rules are not checked here, because of a mistake that Rules shows.": code_map.has_rule_errors,
        "It is not complete yet.": bool(code_map.so_far),
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)
