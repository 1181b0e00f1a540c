"""The cards that the embedding model reads for each file and chunk, in place of the code itself.

A card costs a fraction of the whole chunk and ranks nearly as well. Its summary is stored with the
content; the path is put in front only when it is embedded.
"""

from collections.abc import Sequence

from codetray.embedding.model import Passage
from codetray.parsing.chunks import Chunk, Outline
from codetray.parsing.words import as_words, first_words
from codetray.repos.names import printable

_FILE_TOKENS = 128
_CHUNK_TOKENS = 48


def file_summary(outline: Outline) -> str:
    """Return a file's card without its path: its types, its opening comment and its names."""
    names = dict.fromkeys(name for chunk in outline.chunks for name in chunk.names)
    first_lines = outline.chunks[0].lead if outline.chunks and not names else ""
    return _words([*outline.type_names[:10], outline.opening or first_lines, *names], _FILE_TOKENS)


def chunk_summary(chunk: Chunk) -> str:
    """Return a chunk's card without its file's name: its symbol, its other names and its lead."""
    others = [name for name in chunk.names if not (chunk.symbol or "").endswith(name)]
    return _words([chunk.symbol or "", *others, chunk.lead], _CHUNK_TOKENS)


def cards(path: str, summary: str, chunk_summaries: Sequence[str]) -> list[Passage]:
    """Return the file's card, then each chunk's."""
    folder, _, name = printable(path).rpartition("/")
    name = as_words(name.rpartition(".")[0] or name)
    return [
        Passage(f"{as_words(folder)} {name}: {summary}".lstrip(), _FILE_TOKENS),
        *(Passage(f"{name}: {chunk}", _CHUNK_TOKENS) for chunk in chunk_summaries),
    ]


def _words(pieces: Sequence[str], limit: int) -> str:
    # A word is at least one token, so nothing that the model would read is lost.
    return first_words(" ".join(pieces[:limit]), limit)
