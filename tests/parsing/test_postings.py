"""The postings of a batch must hold exactly the terms that a query makes of each token by itself."""

from collections import Counter

from hypothesis import example, given, settings
from hypothesis import strategies as st

from codetray.parsing import words
from codetray.parsing.chunks import Chunk
from codetray.parsing.postings import postings_of
from codetray.parsing.terms import Field, compound_term, compounds, grep_terms, keywords, term
from codetray.parsing.vocabulary import parts_of_each
from codetray.parsing.words import as_words, first_words, fold, is_cjk, parts, tokens

PIECES = [*"aAbBCs_1 \n+#(<é计算\x1f", "URLs", "HTTP", "Server", "running", "_pools", "operator", "++", "42"]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
chunks = st.tuples(texts, st.lists(texts, max_size=2))
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def terms_in(field, text):
    for token in tokens(fold(text)):
        yield from (term(field, word) for word in keywords(token))
        yield from (compound_term(field, word) for word in compounds(token))
        if field == Field.TEXT and is_cjk(token) and len(token) > 1:
            yield from (term(field, character) for character in token)


def one_by_one(file):
    counts = Counter()
    for number, (body, names) in enumerate(file):
        found = [*terms_in(Field.TEXT, body), *grep_terms(body)]
        for name in names:
            found += [term(Field.DEFINES, fold(name)), *terms_in(Field.NAMES, name)]
        counts.update((one, number) for one in found)
    return sorted(one << 32 | number << 8 | min(count, 255) for (one, number), count in counts.items())


def as_text_and_chunks(file):
    line, cut = 0, []
    for body, names in file:
        first, line = line + 1, line + 1 + body.count("\n")
        cut.append(Chunk(first, line, None, tuple(names), ""))
    return "\n".join(body for body, _ in file), cut


@seeded
@given(st.lists(st.lists(chunks, max_size=3), max_size=3))
@example([[("a_b_c_d_e_f_g_h_i_j a_b_c_d_e_f_g_h_i_j_k ABs ABsC ABst " + "many " * 300, ["a_b_c_d"])]])
def test_a_batch_has_the_postings_of_its_tokens(files):
    found = postings_of([as_text_and_chunks(file) for file in files])
    assert [one.tolist() for one in found] == [one_by_one(file) for file in files]


@seeded
@given(texts)
@example("i++ a+b C# x#y operator<< ab++")
@example("for (i++; C#)")
def test_the_quick_split_gives_the_tokens_of_the_pattern(text):
    assert tokens(text) == words._TOKEN.findall(text)


@seeded
@given(texts, st.integers(1, 8))
def test_the_first_words_are_the_start_of_all_words(text, limit):
    assert first_words(text, limit) == " ".join(as_words(text).split()[:limit])


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(
    st.lists(st.lists(st.sampled_from([*"aAsB1_-./ +é索", "operator"]), max_size=8).map("".join), max_size=4)
)
def test_the_parts_of_many_paths_are_those_of_each(texts):
    found, owners = parts_of_each(texts)
    expected = [
        (at, part) for at, text in enumerate(texts) for token in tokens(text) for part in parts(token)
    ]
    assert sorted(zip(owners.tolist(), found, strict=True)) == sorted(expected)
