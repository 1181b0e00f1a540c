"""Drawing a map, on the screen or into a file."""

import math
from collections.abc import Collection
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF

from codetray.contract.code_map import CodeMap, MapArrow, MapBox
from codetray.contract.phrases import count, one_line
from codetray.ui.kit import icons, theme
from codetray.ui.kit.theme import Tone
from codetray.ui.map.layout import Point, direct_route, lay_out

_LONGEST_LABEL = 190
_PADDING = 9
_GLYPH = 16
_HEAD = 7.5
_REACH = 11  # A click this near to an arrow's line is a click on it.
_FADED = 0.22
_GLYPHS = {"folder": "folder", "group": "more"}


class MapPicture:
    """A map with its layout, in units that are pixels when it is shown at full size."""

    def __init__(self, code_map: CodeMap, room: QSizeF) -> None:
        self.map = code_map
        self._font, self._small_font = theme.font(0.97, strong=True), theme.font(0.85)
        self._line = QFontMetricsF(self._font).height()
        self.layout = lay_out(
            [*map(self._size, code_map.boxes)], code_map.arrows, (room.width(), room.height())
        )
        self.boxes = [QRectF(*frame) for frame in self.layout.frames]
        self.size = QSizeF(self.layout.width, self.layout.height)
        frames, routes = self.layout.frames, self.layout.routes
        self.paths = {
            one: _curve(routes.get(one) or direct_route(frames[one.source], frames[one.target]))
            for one in code_map.arrows
        }

    def arrows_of(self, box: int | None) -> list[MapArrow]:
        return [one for one in self.map.arrows if box in (one.source, one.target)]

    def box_at(self, point: QPointF) -> int | None:
        return next((at for at, box in enumerate(self.boxes) if box.contains(point)), None)

    def arrow_at(self, point: QPointF, lit: Collection[MapArrow]) -> MapArrow | None:
        """Return the nearest of the arrows that show, if any is near."""
        stroker = QPainterPathStroker()
        for width in (_REACH / 3, _REACH):
            stroker.setWidth(width)
            for arrow in (*lit, *self.layout.routes):
                if stroker.createStroke(self.paths[arrow]).contains(point):
                    return arrow
        return None

    def tone_of(self, arrow: MapArrow) -> Tone:
        return (
            Tone.DANGER
            if arrow.broken_rules
            else Tone.WARNING
            if arrow in self.layout.backward
            else Tone.MUTED
        )

    def draw(self, painter: QPainter, box: int | None = None, lit: Collection[MapArrow] = ()) -> None:
        """Draw the map. With a `box` or some `lit` arrows, all that has no part in those fades."""
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        involved = {box, *(end for one in lit for end in (one.source, one.target))} - {None}
        painter.setOpacity(_FADED if involved else 1)
        for arrow in sorted(self.layout.routes, key=lambda one: self.tone_of(one) is not Tone.MUTED):
            if arrow not in lit:
                self._draw_arrow(painter, arrow, is_lit=False)
        painter.setOpacity(2 * _FADED)
        for at in set(range(len(self.boxes))) - involved if involved else ():
            self._draw_box(painter, at, is_current=False)
        painter.setOpacity(1)
        for arrow in lit:
            self._draw_arrow(painter, arrow, is_lit=True)
        for at in range(len(self.boxes)):
            if at in involved or not involved:
                self._draw_box(painter, at, is_current=at == box)

    def _size(self, box: MapBox) -> Point:
        """Return a box's size. Its sides grow with the root of its lines, and so its area with them."""
        share = math.sqrt(box.lines / max(max(one.lines for one in self.map.boxes), 1))
        label = min(QFontMetricsF(self._font).horizontalAdvance(one_line(box.name)) + 2, _LONGEST_LABEL)
        least = label + 2 * _PADDING + (_GLYPH + 4) * (box.kind in _GLYPHS)
        return max(least, self._line * (3.5 + 7 * share)), self._line * (1.6 + 2 * share)

    def _draw_box(self, painter: QPainter, at: int, *, is_current: bool) -> None:
        box, frame, colors = self.map.boxes[at], self.boxes[at], theme.colors()
        edge = colors.accent if is_current or box.kind == "folder" else colors.off
        painter.setPen(QPen(QColor(edge), 2.2 if is_current else 1))
        painter.setBrush(QColor(colors.accent_wash if box.kind == "folder" else colors.page))
        painter.drawRoundedRect(frame, 7, 7)

        has_two_lines = frame.height() >= self._line * 2.25
        top = frame.center().y() - self._line * (0.95 if has_two_lines else 0.5)
        indent = (_GLYPH + 4) * (box.kind in _GLYPHS)
        metrics = QFontMetricsF(self._font)
        room = frame.width() - 2 * _PADDING - indent
        name = metrics.elidedText(one_line(box.name), Qt.TextElideMode.ElideMiddle, room)
        left = frame.center().x() - (metrics.horizontalAdvance(name) + indent) / 2
        if box.kind in _GLYPHS:
            _draw_glyph(
                painter, _GLYPHS[box.kind], Tone.ACCENT, QPointF(left + _GLYPH / 2, top + self._line / 2)
            )
        painter.setFont(self._font)
        painter.setPen(Tone.TEXT.color)
        painter.drawText(QPointF(left + indent, top + metrics.ascent()), name)
        if has_two_lines:
            painter.setFont(self._small_font)
            painter.setPen(Tone.MUTED.color)
            below = QRectF(frame.left(), top + self._line, frame.width(), self._line)
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, count(box.lines, "line"))
        if any(one.in_cycle for one in self.arrows_of(at)):
            _draw_badge(painter, "cycle", Tone.WARNING, frame.topRight())
        if box.violations:
            _draw_badge(painter, "failed", Tone.DANGER, frame.topLeft())

    def _draw_arrow(self, painter: QPainter, arrow: MapArrow, *, is_lit: bool) -> None:
        tone, path = self.tone_of(arrow), self.paths[arrow]
        plain = Tone.ACCENT.color if is_lit else QColor(theme.colors().off)
        pen = QPen(plain if tone is Tone.MUTED else tone.color, 1.1 + min(math.log2(arrow.files), 6) / 3)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if arrow in self.layout.backward:
            pen.setDashPattern([5 / pen.widthF(), 3.5 / pen.widthF()])
        # The line stops inside its head, or it would blunt the tip.
        head = _HEAD + pen.widthF()
        tip, base = path.pointAtPercent(1), path.pointAtPercent(path.percentAtLength(path.length() - head))
        painter.strokePath(_without_end(path, tip + (base - tip) * 0.7), pen)
        side = QPointF(tip.y() - base.y(), base.x() - tip.x()) * 0.45
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen.color())
        painter.drawPolygon(QPolygonF([tip, base + side, base - side]))
        if arrow.broken_rules:  # Colour alone would not tell everyone.
            _draw_badge(
                painter, "failed", Tone.DANGER, path.pointAtPercent(path.percentAtLength(path.length() / 2))
            )


def _curve(points: list[Point]) -> QPainterPath:
    """Return a smooth line through some points, which leaves the first and meets the last upright."""
    path = QPainterPath(QPointF(*points[0]))
    if len(points) == 3:  # It joins two boxes of one layer, by an arc.
        (x, _), (_, y), end = points
        path.cubicTo(x, y, end[0], y, *end)
        return path
    for (x, y), (to_x, to_y) in pairwise(dict.fromkeys(points)):
        path.cubicTo(x, (y + to_y) / 2, to_x, (y + to_y) / 2, to_x, to_y)
    return path


def _without_end(path: QPainterPath, end: QPointF) -> QPainterPath:
    shorter = QPainterPath(path)
    shorter.setElementPositionAt(shorter.elementCount() - 1, end.x(), end.y())
    return shorter


def _draw_badge(painter: QPainter, glyph: str, tone: Tone, centre: QPointF) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.colors().card))
    painter.drawEllipse(centre, _GLYPH / 2 + 1, _GLYPH / 2 + 1)
    _draw_glyph(painter, glyph, tone, centre)


def _draw_glyph(painter: QPainter, glyph: str, tone: Tone, centre: QPointF) -> None:
    frame = QRectF(centre - QPointF(_GLYPH, _GLYPH) / 2, QSizeF(_GLYPH, _GLYPH))
    pixmap = icons.glyph(glyph, tone, _GLYPH, 2)
    painter.drawPixmap(frame, pixmap, QRectF(pixmap.rect()))
