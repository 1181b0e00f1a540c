"""A trace names every file that an edit relinks, and few others."""

import pytest

from codetray.graph.trace import Trace, TracedGraph
from codetray.graph.units import Definition
from codetray.languages.registry import resolver_of
from tests.graph.changing_crate import FIRST, edits
from tests.rules.checking import graph_of


def links(graph, paths=None):
    found = {}
    for unit in graph.units(paths):
        graph.linker.start_file(unit)
        resolutions = (graph.linker.link(unit, one) for one in unit.references)
        found[unit.path] = [
            each and [(one.unit.path, one.moniker) for one in each if isinstance(one, Definition)]
            for each in resolutions
        ]
    return found


def traced(files, trace, paths=None):
    return links(TracedGraph(graph_of(files).sources, resolver_of, trace), paths)


def test_a_file_that_is_not_named_links_as_it_did():
    before, relinked = FIRST, set()
    for path, files in edits(300):
        trace = Trace()  # An older one has learnt more, and could hide what this one misses.
        old, new = traced(before, trace), links(graph_of(files))
        changed = {one for one in new if new[one] != old[one]} - {path}
        affected = trace.affected_by(graph_of(files), {path})
        assert affected is None or changed <= affected, (before[path], files[path])
        before, relinked = files, relinked | (changed if affected else set())
    assert {"src/web.rs", "src/sell.rs", "src/count.rs", "src/kinds.rs"} <= relinked


def test_a_file_that_no_link_has_read_counts_once_it_extends_a_type():
    trace, files = Trace(), FIRST | {"src/more.rs": ""}
    traced(files, trace, ["src/web.rs"])
    assert "src/more.rs" not in trace.outlines
    files["src/more.rs"] = "impl crate::db::Shelf { pub fn seal(&self) {} }\n"
    assert trace.affected_by(graph_of(files), {"src/more.rs"}) == {"src/web.rs"}


@pytest.mark.parametrize(
    ("path", "addition"),
    [
        ("src/lib.rs", "use std::io;\nuse crate::db::Shelf;\npub fn put<T>() {}\n"),
        ("src/db/mod.rs", "pub fn make() { let put = 1; }\n"),
        ("src/tools.rs", "pub fn show() {}\n"),
    ],
)
def test_a_name_that_others_use_for_something_else_relinks_none_of_them(path, addition):
    trace = Trace()
    traced(FIRST, trace)
    assert trace.affected_by(graph_of(FIRST | {path: FIRST[path] + addition}), {path}) <= {path}
