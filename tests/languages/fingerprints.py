"""Fingerprints of what each language's files are stored as, which may change only with its version.

To record them: .venv/bin/python -m tests.languages.fingerprints
"""

import hashlib
import json
import sys
from pathlib import Path

import msgspec

from codetray.graph.facts import unpack
from codetray.indexing import extract
from codetray.languages.registry import BY_NAME
from codetray.parsing.chunker import cut
from tests.parsing.samples import SAMPLES

RECORD = Path(__file__).with_name("fingerprints.json")
COMMAND = ".venv/bin/python -m tests.languages.fingerprints"


def sample_path(language):
    return Path(__file__).with_name("samples") / f"{language}.txt"


def samples(language):
    """Return a language's sample, some awkward forms of it, and the source in its parser test."""
    if not sample_path(language).exists():
        return []
    text = sample_path(language).read_text(encoding="utf-8")
    lines = text.splitlines(keepends=True)
    # Repeating lines makes definitions that are too long for one chunk.
    stretched = "".join(line * (60 if number % 7 == 6 else 1) for number, line in enumerate(lines))
    broken = text[: len(text) * 2 // 3]
    tested = [SAMPLES[language].source] if language in SAMPLES else []
    return [text, stretched, broken, "\ufeff" + text.replace("\n", "\r\n"), *tested]


def fingerprint(language):
    """Return a language's versions, with hashes of how its files are recognised and of their contents."""
    spec = BY_NAME[language]
    recognised_by = [spec.extensions, spec.file_names, spec.interpreters]
    recognised_by += [spec.opening] if spec.opening else []  # Left out when empty, to keep the older hashes.
    hashes = {"recognition": _hash([[sorted(one.split()) for one in recognised_by], spec.shared_extensions])}
    hashes |= {_hash(text): _hash(_stored(text, language)) for text in samples(language)}
    versions = {"shared": extract.EXTRACTOR_VERSION} | {one.name: one.version for one in spec.with_bases()}
    return {"versions": versions, "grammar": spec.is_parsed, "hashes": hashes}


def objection(language, recorded, current):
    """Return why the current fingerprint may not take the place of the recorded one, or None if it may."""
    if recorded is None:
        is_new = current["versions"][language] > 0
        return None if is_new else f"{language} is new, so its version must start at 1."
    before, now = recorded["versions"], current["versions"]
    if any(now[name] < before[name] for name in before.keys() & now.keys()):
        return f"A version of {language} went down, from {before} to {now}."
    # A sample that was edited has a new key, so it is compared with nothing.
    has_changed = recorded["grammar"] != current["grammar"] or any(
        current["hashes"].get(key, value) != value for key, value in recorded["hashes"].items()
    )
    if has_changed and not any(now[name] > before.get(name, 0) for name in now):
        return (
            f"Files in {language} are now recognised or extracted differently, but existing indexes would"
            " keep what they have. Raise `version` in its spec, or EXTRACTOR_VERSION in indexing/extract.py"
            " if the change is to code that all languages share."
        )
    return None


def read(path=RECORD):
    return json.loads(path.read_text(encoding="utf-8"))


def record(path=RECORD):
    """Write every language's fingerprint, or exit with the reasons why not."""
    recorded, current = read(path), {language: fingerprint(language) for language in sorted(BY_NAME)}
    objections = [objection(language, recorded.get(language), now) for language, now in current.items()]
    if any(objections):
        sys.exit("\n".join(["Nothing was recorded.", *filter(None, objections)]))
    rows = ",\n".join(f"  {json.dumps(language)}: {json.dumps(now)}" for language, now in current.items())
    path.write_text(f"{{\n{rows}\n}}\n", encoding="utf-8")
    return [language for language, now in current.items() if now != recorded.get(language)]


def _stored(text, language):
    """Return all that is stored about a text. Nothing stays compressed, since zlib builds differ."""
    [content] = extract.contents_of([extract.SourceText(text, language)], [cut(text, language)])
    facts = content.facts and content.facts._replace(packed=unpack(content.facts.packed))
    return content._replace(packed_text=None, facts=facts)


def _hash(value):
    return hashlib.sha256(msgspec.json.encode(value)).hexdigest()[:12]


if __name__ == "__main__":
    print("Recorded:", ", ".join(record()) or "nothing new")
