"""Turns a file's text into everything that is stored about it. This runs in the workers."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from codetray.indexing.cards import chunk_summary, file_summary
from codetray.languages.registry import raised_versions
from codetray.parsing.chunks import Outline, cut_by_lines
from codetray.parsing.limits import collector_paused, time_limit
from codetray.parsing.postings import postings_of
from codetray.parsing.terms import Postings
from codetray.storage.contents import Content, StoredChunk, StoredFacts, pack_text

# The version of the code that all languages share, such as the chunker, the terms and the cards. Raising it
# parses every file again. For a change to one language, raise the version in that language's spec.
EXTRACTOR_VERSION = 3


class SourceText(NamedTuple):
    """A text to parse, with its language."""

    text: str
    language: str

    @property
    def key(self) -> bytes:
        """The key of its content, which changes with the text, the language and their extractor's version."""
        version = " ".join([str(EXTRACTOR_VERSION), *raised_versions([self.language])])
        digest = hashlib.sha256(f"{version}\0{self.language}\0".encode())
        digest.update(self.text.encode())
        return digest.digest()[:16]


@collector_paused()
def extract(sources: Sequence[SourceText]) -> list[Content]:
    """Return the content of each text, parsed with its language's grammar if there is one."""
    from codetray.parsing.chunker import cut  # Grammars can crash, so the host never loads one.

    outlines = []
    for source in sources:
        with time_limit(source.text):
            outlines.append(cut(source.text, source.language))
    return contents_of(sources, outlines)


def extract_by_lines(sources: Sequence[SourceText]) -> list[Content]:
    """Return the content of each text without using a grammar."""
    return contents_of(sources, [cut_by_lines(source.text) for source in sources])


def contents_of(sources: Sequence[SourceText], outlines: Sequence[Outline]) -> list[Content]:
    """Return the content of each text, given its outline."""
    files = [(source.text, outline.chunks) for source, outline in zip(sources, outlines, strict=True)]
    return list(map(_packed, sources, outlines, postings_of(files)))


def _packed(source: SourceText, outline: Outline, postings: Postings) -> Content:
    """Pack a text and what was found in it for storage."""
    chunks = [
        StoredChunk(one.start_line, one.end_line, one.symbol, one.is_type, chunk_summary(one))
        for one in outline.chunks
    ]
    facts = outline.facts
    stored = StoredFacts("\n".join(facts.defined()), facts.mentions(), facts.pack()) if facts else None
    summary, text = file_summary(outline), pack_text(source.text)
    return Content(source.language, summary, chunks, postings.tobytes(), text, stored, outline.parse_error)
