"""Choosing the arrows that a map draws, and the layer of each box. Users go above what they use."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations

from codetray.contract.code_map import MapArrow

# More arrows than this for each box make a picture that nobody can follow.
_ARROWS_PER_BOX = 1.7
_FEW_ARROWS = 12
_LESSER_SHARE = 0.25
_MOST_AGAINST_THE_FLOW = 4
# No order may turn an arrow upward that is in no cycle.
_BINDING = 10**9


def order_of(boxes: int, arrows: Sequence[MapArrow]) -> list[int]:
    """Return the boxes in an order in which few and thin arrows point back, and only those of cycles."""
    weights = Counter({(one.source, one.target): one.files if one.in_cycle else _BINDING for one in arrows})
    reached = [len(_reached(box, arrows)) for box in range(boxes)]
    order = sorted(range(boxes), key=lambda box: -reached[box])

    def cost(candidate: list[int]) -> int:
        return sum(weights[later, earlier] for earlier, later in combinations(candidate, 2))

    before = None
    while order != before:
        before = order
        for box in before:
            others = [one for one in order if one != box]
            order = min([order, *([*others[:at], box, *others[at:]] for at in range(boxes))], key=cost)
    return order


def telling_arrows(arrows: Sequence[MapArrow]) -> list[MapArrow]:
    """Return the arrows that decide the layers. Inside a cycle, a box's lesser uses have no say."""
    strongest = Counter[int]()
    for one in arrows:
        strongest[one.source] = max(strongest[one.source], one.files)
    return [one for one in arrows if not one.in_cycle or one.files >= strongest[one.source] * _LESSER_SHARE]


def main_arrows(order: Sequence[int], arrows: Sequence[MapArrow]) -> list[MapArrow]:
    """Return the arrows that say the most. Those that break a rule are always among them."""
    if len(arrows) <= _FEW_ARROWS:
        return list(arrows)
    rank = {box: at for at, box in enumerate(order)}
    by_weight = sorted(arrows, key=lambda one: (-one.files, abs(rank[one.target] - rank[one.source])))
    backward = [one for one in by_weight if rank[one.source] > rank[one.target]]
    forward = [one for one in telling_arrows(by_weight) if one not in backward]
    # An arrow that others lead around says less than one that is the only way.
    chosen = {one for one in forward if not _is_implied(one, forward)}
    chosen |= {*backward[:_MOST_AGAINST_THE_FLOW], *(one for one in arrows if one.broken_rules)}
    for arrow in by_weight:
        # No box may seem to stand alone.
        is_needed = not {arrow.source, arrow.target} <= _ends(chosen)
        # One that only one file has would be a long line that adds little.
        is_worth_it = arrow in forward and arrow.files > 1 and len(chosen) < len(order) * _ARROWS_PER_BOX
        if is_needed or is_worth_it:
            chosen.add(arrow)
    return [one for one in arrows if one in chosen]


def layers_of(
    order: Sequence[int], arrows: Sequence[MapArrow], widths: Sequence[float], room: float
) -> dict[int, int]:
    """Return each box's layer, counted from the top.

    The ends of each of the `arrows` are in different layers, in their `order`. No layer is wider than `room`,
    unless one box is.
    """
    pairs = [sorted((one.source, one.target), key=order.index) for one in arrows]
    linked = [box for box in order if box in _ends(arrows)]
    layers: dict[int, int] = {}

    def has_room(box: int, layer: int) -> bool:
        taken = sum(widths[other] for other, at in layers.items() if at == layer and other != box)
        return not taken or taken + widths[box] <= room

    for box in [*linked, *(one for one in order if one not in linked)]:
        above = [layers[upper] for upper, lower in pairs if lower == box]
        # A box with no arrow at all goes to the bottom, out of the way.
        layer = max(above, default=-1) + 1 if box in linked else max(layers.values(), default=0)
        while not has_room(box, layer):
            layer += 1
        layers[box] = layer
    # A box with more arrows below it than above comes down to them, which shortens those.
    for box in reversed(linked):
        below = [layers[lower] for upper, lower in pairs if upper == box]
        if len(below) > sum(lower == box for _, lower in pairs):
            deeper = range(min(below) - 1, layers[box], -1)
            layers[box] = next((layer for layer in deeper if has_room(box, layer)), layers[box])
    return _without_gaps(layers)


def _without_gaps(layers: Mapping[int, int]) -> dict[int, int]:
    used = sorted(set(layers.values()))
    return {box: used.index(layer) for box, layer in layers.items()}


def _ends(arrows: Iterable[MapArrow]) -> set[int]:
    return {end for one in arrows for end in (one.source, one.target)}


def _is_implied(arrow: MapArrow, arrows: Sequence[MapArrow]) -> bool:
    return arrow.target in _reached(arrow.source, [one for one in arrows if one is not arrow])


def _reached(start: int, arrows: Sequence[MapArrow]) -> set[int]:
    found, frontier = {start}, {start}
    while frontier := {one.target for one in arrows if one.source in frontier} - found:
        found |= frontier
    return found
