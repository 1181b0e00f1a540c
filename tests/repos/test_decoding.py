from hypothesis import example, given, settings
from hypothesis import strategies as st

from codetray.repos import decoding

PIECES = [b"text ", b"\n", b"\0", b"\x1b", b"\xe9", "é计".encode(), b"# coding: cp1251\n", b"MZ"]


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map(b"".join))
@example(b"%PDF-1.4\n")
@example("marked".encode("utf-8-sig"))
@example("wide text without a mark".encode("utf-16-le"))
def test_skipping_the_detection_changes_no_text(data):
    assert decoding.decode(data) == decoding._detected(data)
