"""Decides where the chunks of a parsed file begin and end. docs/languages.md states the rules."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from codetray.languages.kinds import FUNCTION_KINDS, VALUE_KINDS
from codetray.parsing.commented import CommentedFile
from codetray.parsing.declarations import Declaration

_TINY_LINES = 3
_TINY_LINES_WITH_COMMENT = 6


class Piece(Struct, frozen=True, gc=False):
    """A run of lines on its way to becoming a chunk."""

    first: int
    last: int
    owner: Declaration | None  # The definition around these lines, which was too big to keep whole.
    definition: Declaration | None = None  # The first one that these lines hold; None for loose lines.
    stands_alone: bool = False  # Whether that definition deserves a chunk to itself.


def find_pieces(source: CommentedFile) -> list[Piece]:
    """Return in order the pieces that cover every line with text."""
    pieces = list(_split_along_definitions(source))
    for join in (_join_shared_line, _join_clauses, _join_tiny, _join_scrap):
        pieces = _join_neighbours(source, pieces, join)
    return pieces


def _split_along_definitions(source: CommentedFile) -> Iterator[Piece]:
    """Cut a range into the outermost definitions that fit, and the loose lines between them."""
    lines = source.lines
    done = 0  # The last line handed out.
    owner: Declaration | None = None

    def loose_lines_up_to(last: int) -> list[Piece]:
        nonlocal done
        if last <= done:
            return []
        first, done = done + 1, last
        runs = pairwise([first, *source.boundaries_in(first, last), last + 1])
        return [Piece(*span, owner) for start, after in runs for span in lines.split(start, after - 1)]

    for definition in source.definitions:
        if definition.end_line <= done:
            continue
        while owner and owner.end_line < definition.end_line:
            yield from loose_lines_up_to(owner.end_line)
            owner = owner.parent
        yield from loose_lines_up_to(source.first_line(definition) - 1)
        start, end = lines.trim(max(done + 1, definition.start_line), definition.end_line)
        if lines.fits(start, end):
            # If its comment makes it too long, the comment is what gets cut.
            spans = list(lines.split(done + 1, end, whole_from=start))
            stands_alone = len(spans) > 1 or not _is_tiny(definition, done + 1, end)
            yield from (Piece(*span, owner, definition, stands_alone) for span in spans)
            done = definition.end_line
        else:
            owner = definition
    while owner:
        yield from loose_lines_up_to(owner.end_line)
        owner = owner.parent
    yield from loose_lines_up_to(lines.count)


def _is_tiny(definition: Declaration, first: int, last: int) -> bool:
    length, with_comment = last - definition.start_line + 1, last - first + 1
    if definition.kind == "section":
        return False
    if definition.kind in FUNCTION_KINDS:
        return with_comment <= _TINY_LINES and (length == 1 or definition.parent is not None)
    return length <= _TINY_LINES and (
        definition.kind in VALUE_KINDS or with_comment <= _TINY_LINES_WITH_COMMENT
    )


def _join_neighbours(
    source: CommentedFile,
    pieces: Iterable[Piece],
    join: Callable[[CommentedFile, Piece, Piece], Piece | None],
) -> list[Piece]:
    """Offer `join` each pair of neighbours that would fit in one chunk, from the top."""
    joined: list[Piece] = []
    for piece in pieces:
        fits = joined and source.lines.fits(joined[-1].first, piece.last)
        if fits and (both := join(source, joined[-1], piece)):
            joined[-1] = both
        else:
            joined.append(piece)
    return joined


def _join_shared_line(_: CommentedFile, above: Piece, below: Piece) -> Piece | None:
    """Join two definitions that share a line, which the second would otherwise lose."""
    if below.definition and below.definition.start_line <= above.last:
        return replace(below, first=above.first, stands_alone=above.stands_alone or below.stands_alone)
    return None


def _join_clauses(source: CommentedFile, above: Piece, below: Piece) -> Piece | None:
    """Join the clauses, overloads and accessors that share a name and a comment."""
    if not above.definition or not below.definition or above.definition.symbol != below.definition.symbol:
        return None
    if below.definition.kind not in {*FUNCTION_KINDS, "prototype"} or source.doc(below.definition):
        return None
    stands_alone = above.stands_alone or below.stands_alone or below.last - above.first >= _TINY_LINES
    return replace(above, last=below.last, stands_alone=stands_alone)


def _join_tiny(source: CommentedFile, above: Piece, below: Piece) -> Piece | None:
    """Join the tiny definitions and loose lines of one owner."""
    if above.stands_alone or below.stands_alone or above.owner is not below.owner:
        return None
    if source.boundaries_in(above.last, below.first):
        return None
    return Piece(above.first, below.last, above.owner, above.definition or below.definition)


def _join_scrap(source: CommentedFile, above: Piece, below: Piece) -> Piece | None:
    """Join a header or a stray comment to the piece below it, and a closing brace to the one above."""
    if _is_scrap(above) and _introduces(source, above):
        return replace(below, first=above.first)
    if _is_scrap(below) and not _introduces(source, below):
        return replace(above, last=below.last)
    return None


def _is_scrap(piece: Piece) -> bool:
    """Return whether a piece is too little to be worth finding."""
    if piece.definition:
        return piece.definition.kind == "section" and piece.first == piece.last
    return piece.last - piece.first < _TINY_LINES


def _introduces(source: CommentedFile, scrap: Piece) -> bool:
    is_header = scrap.owner is not None and scrap.first <= scrap.owner.start_line
    is_stray_comment = scrap.first > 1 and source.after_comments(scrap.first, scrap.last) > scrap.last
    return is_header or is_stray_comment or scrap.definition is not None  # That is, a bare heading.
