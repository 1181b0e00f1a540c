"""From a file's text to everything that is stored about it. Runs in the workers."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from codetray.indexing.cards import chunk_summary, file_summary
from codetray.parsing.chunks import Outline, cut_by_lines
from codetray.parsing.terms import postings_of
from codetray.storage.contents import Content, StoredChunk, StoredFacts, pack_text
from codetray.system.platform import cpu_limit

# Raise this when chunks, terms, summaries or facts would change: every file is then parsed again.
EXTRACTOR_VERSION = 1

# Ordinary code takes a fifth of a second for each megabyte.
_CPU_SECONDS = 3.0
_CPU_SECONDS_PER_MEGABYTE = 1.0


class SourceText(NamedTuple):
    text: str
    language: str

    @property
    def key(self) -> bytes:
        digest = hashlib.sha256(f"{EXTRACTOR_VERSION}\0{self.language}\0".encode())
        digest.update(self.text.encode())
        return digest.digest()[:16]


def extract(sources: Sequence[SourceText]) -> list[Content]:
    from codetray.parsing.chunker import cut  # Grammars can crash, so the host never loads one.

    contents = []
    for source in sources:
        with cpu_limit(_CPU_SECONDS + _CPU_SECONDS_PER_MEGABYTE * len(source.text) / 1e6):
            outline = cut(source.text, source.language)
        contents.append(_content(source, outline))
    return contents


def extract_by_lines(sources: Sequence[SourceText]) -> list[Content]:
    return [_content(source, cut_by_lines(source.text)) for source in sources]


def _content(source: SourceText, outline: Outline) -> Content:
    chunks = [
        StoredChunk(one.start_line, one.end_line, one.symbol, one.is_type, chunk_summary(one))
        for one in outline.chunks
    ]
    postings = postings_of(source.text, outline.chunks).tobytes()
    facts = outline.facts
    stored = StoredFacts("\n".join(facts.defined()), facts.mentions(), facts.pack()) if facts else None
    summary, text = file_summary(outline), pack_text(source.text)
    return Content(source.language, summary, chunks, postings, text, stored, outline.parse_error)
