"""Parsing that gives up when error recovery goes round in circles, as Kotlin's can on noise."""

from itertools import count

from tree_sitter import Parser, Tree

_READ_BYTES = 32_768


def parse_bounded(parser: Parser, source: bytes, start: int = 0) -> Tree | None:
    """Return the tree, or None if the parser takes too many steps.

    `start` is the offset of `source` in its file, for a parser whose included range begins there.
    """
    # The parser reports every hundred steps. Counting steps, not seconds, keeps the result repeatable.
    reports, budget = count(), 500 + len(source) // 5
    try:
        return parser.parse(
            lambda offset, _: source[offset - start : offset - start + _READ_BYTES],
            progress_callback=lambda *_: next(reports) > budget,
        )
    except ValueError:
        parser.reset()  # Or the next parse would resume this one.
        return None
