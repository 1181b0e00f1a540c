"""What a language's files are stored as changes only when its version does."""

import shutil
from dataclasses import replace

import pytest
from tree_sitter import QueryCursor

from codetray.indexing import extract
from codetray.languages.registry import BY_NAME, LANGUAGES, LINKINGS
from codetray.languages.spec import Language
from codetray.parsing import chunker
from codetray.parsing.grammars import load_grammar, load_uses
from codetray.parsing.syntax import only_facts, parse
from tests.languages.fingerprints import (
    COMMAND,
    RECORD,
    fingerprint,
    objection,
    read,
    record,
    sample_path,
    samples,
)

WITH_GRAMMAR = [language.name for language in LANGUAGES if language.grammar]


@pytest.mark.parametrize("language", sorted(BY_NAME))
def test_the_fingerprint_is_the_recorded_one(language):
    recorded, current = read().get(language), fingerprint(language)
    reason = objection(language, recorded, current) or f"The fingerprint of {language} is not recorded yet."
    assert current == recorded, f"{reason} To record it, run: {COMMAND}"


@pytest.mark.parametrize("language", [*(one.name for one in LANGUAGES if one.is_parsed), "text"])
def test_there_is_a_sample(language):
    assert samples(language), f"Write a sample of {language} in {sample_path(language)}"


@pytest.mark.parametrize("language", [one for one in WITH_GRAMMAR if not BY_NAME[one].builds_on])
def test_the_samples_match_every_pattern_of_the_queries(language):
    trees = [parse(text, language)[0] for text in samples(language)]
    for name, query in {
        "definitions.scm": load_grammar(language)[1],
        "uses.scm": load_uses(language),
    }.items():
        if query:
            matched = {pattern for tree in trees for pattern, _ in QueryCursor(query).matches(tree.root_node)}
            unmatched = [pattern + 1 for pattern in range(query.pattern_count) if pattern not in matched]
            assert not unmatched, f"Nothing in {sample_path(language)} matches patterns {unmatched} of {name}"


@pytest.mark.parametrize("language", LINKINGS)
def test_the_spec_lists_the_kinds_that_the_extractor_gives(language):
    symbols = [symbol for text in samples(language) for symbol in only_facts(text, language).symbols]
    found = {symbol.kind for symbol in symbols if not symbol.hidden} - {"module", "param", "local", "comment"}
    assert found
    assert found <= set(LINKINGS[language].kinds.split())


@pytest.fixture
def copy(tmp_path):
    return shutil.copy(RECORD, tmp_path / "record.json")


def change_spec(monkeypatch, language, **changes):
    monkeypatch.setitem(BY_NAME, language, replace(BY_NAME[language], **changes))


@pytest.mark.parametrize("change", [{"has_one_namespace": False}, {"extensions": "sh"}], ids=str)
def test_a_change_to_one_language_is_recorded_only_with_a_new_version(monkeypatch, copy, change):
    change_spec(monkeypatch, "bash", **change)
    with pytest.raises(SystemExit, match=r"Files in bash .* Raise `version`"):
        record(copy)
    assert read(copy) == read()

    change_spec(monkeypatch, "bash", version=BY_NAME["bash"].version + 1)
    assert record(copy) == ["bash"]


def test_a_change_to_shared_code_is_recorded_with_a_new_shared_version(monkeypatch, copy):
    monkeypatch.setattr(chunker, "MAX_LEAD_CHARACTERS", 10)
    with pytest.raises(SystemExit, match="EXTRACTOR_VERSION"):
        record(copy)

    monkeypatch.setattr(extract, "EXTRACTOR_VERSION", extract.EXTRACTOR_VERSION + 1)
    assert record(copy) == sorted(BY_NAME)


def test_a_new_language_needs_a_version_that_changes_the_stamps_of_its_files(monkeypatch, copy):
    monkeypatch.setitem(BY_NAME, "klingon", Language("klingon", "tlh", version=0))
    with pytest.raises(SystemExit, match="klingon is new"):
        record(copy)

    change_spec(monkeypatch, "klingon", version=1)
    assert record(copy) == ["klingon"]
