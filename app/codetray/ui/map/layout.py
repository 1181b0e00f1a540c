"""Placing a map's boxes and routing its arrows, by Sugiyama's method. It uses no widgets.

An arrow that passes a layer gets a waypoint there, which is ordered and placed like a thin box. So an arrow
of the layout never runs through a box.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

from codetray.contract.code_map import MapArrow
from codetray.ui.map.layers import layers_of, main_arrows, order_of, telling_arrows

_MARGIN = 14
_GAP = 24
_WAYPOINT_GAP = 13
_LAYER_GAPS = (30, 70)
_SWEEPS = 12
_PORT_GAP = 16

Point = tuple[float, float]
# A box is its position in the map's list. A waypoint is its arrow and its layer.
_Node = int | tuple[MapArrow, int]


class BoxFrame(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def bottom(self) -> float:
        return self.top + self.height


class MapLayout(NamedTuple):
    """Where everything goes. `routes` has the points of each main arrow, from its source to its target."""

    width: float
    height: float
    frames: list[BoxFrame]
    layers: list[list[int]]
    routes: dict[MapArrow, list[Point]]
    # These arrows run against the order of the boxes, and so close a cycle.
    backward: frozenset[MapArrow]


def lay_out(sizes: Sequence[Point], arrows: Sequence[MapArrow], room: Point) -> MapLayout:
    """Lay out boxes of these sizes, to fill `room` and to fit in it if they can."""
    order = order_of(len(sizes), arrows)
    main = main_arrows(order, arrows)
    backward = frozenset(one for one in arrows if order.index(one.source) > order.index(one.target))
    binding = [*main, *(one for one in telling_arrows(arrows) if one not in backward)]
    widths = [width + _GAP + _WAYPOINT_GAP for width, _ in sizes]
    layer_of = layers_of(order, binding, widths, room[0] - 2 * _MARGIN)
    chains = {arrow: _chain(arrow, layer_of) for arrow in main}
    rows: list[list[_Node]] = [[] for _ in range(max(layer_of.values(), default=-1) + 1)]
    for node in dict.fromkeys([*order, *(node for chain in chains.values() for node in chain)]):
        rows[layer_of[node] if isinstance(node, int) else node[1]].append(node)
    links = [pair for chain in chains.values() for pair in pairwise(chain)]
    rows = _untangled(rows, links)
    xs = _centres(rows, links, sizes)
    frames, bands = _frames(rows, xs, sizes, room[1])

    def on_the_way(node: _Node) -> list[Point]:
        return [] if isinstance(node, int) else [(xs[node], y) for y in bands[node[1]]]

    ports = _ports(chains, xs, frames)
    routes = {}
    for arrow, chain in chains.items():
        (top, *_, bottom) = (node for node in chain if isinstance(node, int))
        start, end = ports[arrow, top], ports[arrow, bottom]
        points = [(start, frames[top].bottom), (start, bands[layer_of[top]][1])]
        points += [point for node in chain for point in on_the_way(node)]
        points += [(end, bands[layer_of[bottom]][0]), (end, frames[bottom].top)]
        routes[arrow] = points if top == arrow.source else points[::-1]
    right = max([*(one.left + one.width for one in frames), *xs.values()], default=0)
    return MapLayout(
        right + _MARGIN + _GAP / 2,
        (bands[-1][1] if bands else 0) + _MARGIN,
        frames,
        [[node for node in row if isinstance(node, int)] for row in rows],
        routes,
        backward,
    )


def direct_route(source: BoxFrame, target: BoxFrame) -> list[Point]:
    """Return the points of an arrow that has no room of its own, and may pass behind boxes."""
    # One that points up or to the left keeps to one side, clear of its twin in the other direction.
    if source.bottom < target.top:
        return [(source.x - 6, source.bottom), (target.x - 6, target.top)]
    if target.bottom < source.top:
        return [(source.x + 6, source.top), (target.x + 6, target.bottom)]
    if source.x < target.x:
        dip = max(source.bottom, target.bottom) + _LAYER_GAPS[0] / 2
        return [
            (source.x + 12, source.bottom),
            ((source.x + target.x) / 2, dip),
            (target.x - 12, target.bottom),
        ]
    rise = min(source.top, target.top) - _MARGIN + 2
    return [(source.x - 12, source.top), ((source.x + target.x) / 2, rise), (target.x + 12, target.top)]


def _chain(arrow: MapArrow, layer_of: dict[int, int]) -> list[_Node]:
    """Return an arrow's boxes and waypoints, from the top down."""
    top, bottom = sorted((arrow.source, arrow.target), key=layer_of.__getitem__)
    return [top, *((arrow, layer) for layer in range(layer_of[top] + 1, layer_of[bottom])), bottom]


def _untangled(rows: list[list[_Node]], links: Sequence[tuple[_Node, _Node]]) -> list[list[_Node]]:
    """Order each row so that few arrows cross: by its neighbours' mean position, and then by swaps."""
    above, below = defaultdict(list), defaultdict(list)
    for upper, lower in links:
        above[lower].append(upper)
        below[upper].append(lower)
    place = {node: at for row in rows for at, node in enumerate(row)}

    def crossings(
        left: _Node, right: _Node, sides: Sequence[dict[_Node, list[_Node]]] = (above, below)
    ) -> int:
        return sum(place[a] > place[b] for side in sides for a in side[left] for b in side[right])

    best, fewest = rows, float("inf")
    for sweep in range(_SWEEPS):
        rows, side = [[*row] for row in rows], below if sweep % 2 else above
        for row in rows[:: -1 if sweep % 2 else 1]:
            row.sort(
                key={
                    node: fmean([place[one] for one in side[node]] or [place[node]]) for node in row
                }.__getitem__
            )
            place.update({node: at for at, node in enumerate(row)})
        for row in rows * 3:
            for at in range(len(row) - 1):
                left, right = row[at : at + 2]
                if crossings(right, left) < crossings(left, right):
                    row[at : at + 2], place[left], place[right] = (right, left), at + 1, at
        total = sum(crossings(left, right, [below]) for row in rows for left, right in combinations(row, 2))
        if total < fewest:
            best, fewest = rows, total
    return best


def _centres(
    rows: list[list[_Node]], links: Sequence[tuple[_Node, _Node]], sizes: Sequence[Point]
) -> dict[_Node, float]:
    """Place each node as near to its neighbours as the others in its row let it, within the widest row."""

    def width(node: _Node) -> float:
        return sizes[node][0] + _GAP if isinstance(node, int) else _WAYPOINT_GAP

    neighbours = defaultdict(list)
    for upper, lower in links:
        neighbours[upper].append(lower)
        neighbours[lower].append(upper)
    widest = max((sum(map(width, row)) for row in rows), default=0)
    xs: dict[_Node, float] = dict.fromkeys((node for row in rows for node in row), widest / 2)
    for sweep in range(2 * _SWEEPS):
        for row in rows[:: -1 if sweep % 2 else 1]:
            wishes = [fmean([xs[one] for one in neighbours[node]] or [widest / 2]) for node in row]
            xs.update(zip(row, _spread(wishes, [*map(width, row)], widest), strict=True))
    left = min((x - width(node) / 2 for node, x in xs.items()), default=0)
    return {node: x - left + _MARGIN for node, x in xs.items()}


def _spread(wishes: Sequence[float], widths: Sequence[float], room: float) -> list[float]:
    """Return the centres nearest to the wished ones at which nothing overlaps or leaves the room.

    Less the width that must lie before each, they must not decrease, which pooling adjacent violators solves.
    """
    offsets = [sum(widths[:at]) + width / 2 for at, width in enumerate(widths)]
    pools: list[list[float]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        pools.append([wish - offset])
        while len(pools) > 1 and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    shifts = (min(max(fmean(pool), 0), room - sum(widths)) for pool in pools for _ in pool)
    return [shift + offset for shift, offset in zip(shifts, offsets, strict=True)]


def _frames(
    rows: list[list[_Node]], xs: dict[_Node, float], sizes: Sequence[Point], room: float
) -> tuple[list[BoxFrame], list[Point]]:
    """Return each box's frame, and the top and bottom of each layer."""
    heights = [max(sizes[node][1] for node in row if isinstance(node, int)) for row in rows]
    spare = (room - 2 * _MARGIN - sum(heights)) / max(len(rows) - 1, 1)
    gap = min(max(spare, _LAYER_GAPS[0]), _LAYER_GAPS[1])
    tops = [_MARGIN + sum(heights[:at]) + gap * at for at in range(len(rows))]
    middles = {
        node: top + height / 2 for row, top, height in zip(rows, tops, heights, strict=True) for node in row
    }
    frames = [BoxFrame(xs[at] - w / 2, middles[at] - h / 2, w, h) for at, (w, h) in enumerate(sizes)]
    return frames, [(top, top + height) for top, height in zip(tops, heights, strict=True)]


def _ports(
    chains: dict[MapArrow, list[_Node]], xs: dict[_Node, float], frames: Sequence[BoxFrame]
) -> dict[tuple[MapArrow, int], float]:
    """Return where each arrow meets each of its boxes. Each leans its way, and has a spot of its own."""
    edges = defaultdict(list)
    for arrow, chain in chains.items():
        edges[chain[0], "bottom"].append((xs[chain[1]], arrow.source, arrow))
        edges[chain[-1], "top"].append((xs[chain[-2]], arrow.source, arrow))
    ports = {}
    for (box, _), ends in edges.items():
        assert isinstance(box, int)
        frame, ends = frames[box], sorted(ends, key=lambda end: end[:2])
        room = frame.width - _PORT_GAP
        wishes = [(x + 2 * frame.x) / 3 - frame.left - _PORT_GAP / 2 for x, *_ in ends]
        for (*_, arrow), x in zip(
            ends, _spread(wishes, [min(_PORT_GAP, room / len(ends))] * len(ends), room), strict=True
        ):
            ports[arrow, box] = frame.left + _PORT_GAP / 2 + x
    return ports
