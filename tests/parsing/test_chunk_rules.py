"""The rules that hold for every text, checked on shuffled, stretched and damaged samples."""

from hypothesis import given, settings
from hypothesis import strategies as st

from codetray.parsing.chunker import cut
from codetray.parsing.syntax import read_syntax
from tests.parsing.samples import SAMPLES

NOISE = st.one_of(
    st.sampled_from(["", "\r", "\f", "\u2028", "{", "}", '"""', "/*", "*/", "# note", "// note", "@mark"]),
    st.text(max_size=12),
    st.integers(0, 1_600).map(lambda length: "x" * length),
)


@st.composite
def files(draw):
    language = draw(st.sampled_from([*SAMPLES, "text"]))
    lines = SAMPLES.get(language, SAMPLES["python"]).source.split("\n") * draw(st.integers(1, 3))
    for _ in range(draw(st.integers(0, 8))):
        place = draw(st.integers(0, len(lines) - 1))
        line = lines[place]
        repeated, joined = [line] * draw(st.integers(2, 80)), [line + lines[place - 1]]
        lines[place : place + 1] = draw(st.sampled_from([repeated, joined, [draw(NOISE), line], [""]]))
    return "\n".join(lines), language


@settings(derandomize=True, database=None, deadline=None, max_examples=600)
@given(files())
def test_chunks_are_bounded_trimmed_and_cover_the_text_once(file):
    text, language = file
    lines = ["", *text.split("\n")]
    outline = cut(text, language)

    covered = [number for chunk in outline.chunks for number in range(chunk.start_line, chunk.end_line + 1)]
    assert covered == sorted(set(covered))
    assert {number for number, line in enumerate(lines) if line.strip()} <= set(covered)
    for chunk in outline.chunks:
        own = lines[chunk.start_line : chunk.end_line + 1]
        assert own[0].strip()
        assert own[-1].strip()
        assert len(own) == 1 or len("\n".join(own)) <= 1_500
        assert chunk.lead == " ".join(chunk.lead.split())[:240]
    assert len(outline.opening) <= 300


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(files().filter(lambda file: file[1] != "text"))
def test_a_definition_that_fits_is_whole_and_named_in_one_chunk(file):
    text, language = file
    lines = ["", *text.split("\n")]
    chunks = cut(text, language).chunks
    syntax = None if cut(text, language).parse_error else read_syntax(text, language)
    definitions = syntax.definitions if syntax else []

    for index, definition in enumerate(definitions):
        first, last = definition.start_line, definition.end_line
        if not lines[first].strip():  # Some grammars take U+2028 for a letter.
            continue
        home = next(chunk for chunk in chunks if chunk.start_line <= first <= chunk.end_line)
        assert definition.name in home.names or definition.kind == "extension"
        # Chunks are whole lines, so two definitions that share one cannot both be promised this.
        shares_a_line = any(other.end_line == first for other in definitions[:index])
        if len("\n".join(lines[first : last + 1])) <= 1_500 and not shares_a_line:
            assert not "".join(lines[home.end_line + 1 : last + 1]).strip()
