"""Small questions about links, by which a review tells what is surely broken from what is only unknown."""

import re
from collections.abc import Iterator

from codetray.contract.budget import checkpoint
from codetray.graph.facts import BASE_KINDS, NONE, PART, Reference, module_words
from codetray.graph.graph import Graph
from codetray.graph.resolutions import each
from codetray.graph.units import OUTSIDE, Definition, Resolution, Unit, Use
from codetray.graph.usages import UseSearch

_EXPECTS_TYPE_ERROR = re.compile(r"with .*[Rr]aises\w*\(\s*TypeError")
_EXPECTS_FAILURE = re.compile(r"try\b|.*([Rr]aises|suppress)\w*\(")


def all_uses(graph: Graph, definition: Definition) -> Iterator[Use]:
    """Yield every use of a definition. This may run out of time."""
    search = UseSearch(graph, definition, inwards=True)
    while search.steps_left:
        checkpoint()
        yield from search.step()


def spelling(unit: Unit, name: str) -> Iterator[Reference]:
    """Yield the references that end in a name, and the imports that hold it."""
    for one in unit.facts.references:
        if one.imported == NONE:
            if one.chain.endswith(name) and one.chain.rpartition(".")[2] == name:
                yield one
        else:
            imported = unit.facts.imports[one.imported]
            if name == imported.member or name in module_words(imported.module):
                yield one


def receiver_of(graph: Graph, unit: Unit, reference: Reference) -> Resolution:
    """Return what stands before the last dot of a reference, or None if that is unknown or nothing does."""
    chain = reference.chain.rpartition(".")[0]
    return graph.linker.evaluate(unit, reference.lookup_scope, chain) if chain else None


def is_built_in(unit: Unit, reference: Reference, name: str) -> bool:
    """Return whether the language knows a name. Some resolvers say so of any type that they lack."""
    known, unheard_of = (
        unit.resolver.unbound(unit, reference.lookup_scope, one) for one in (name, f"{name}_")
    )
    return known == OUTSIDE != unheard_of


def is_computed(kind: Definition) -> bool:
    """Return whether a type is made of others, as in `type A = Omit<B, "c">`, and so lists no members."""
    is_alias = kind.symbol.kind == "type" and not kind.unit.resolver.has_extensions
    return is_alias or (kind.number, PART) in kind.unit.children


def is_tried(graph: Graph, unit: Unit, reference: Reference) -> bool:
    """Return whether an import stands right inside a `try`, where it is expected to fail at times."""
    return next(_blocks_around(graph, unit, reference), "").startswith(("try:", "try {"))


def may_fail(graph: Graph, unit: Unit, reference: Reference, name: str) -> bool:
    """Return whether the code reckons with a name's absence: it tries the use, or asks for the name first."""
    text = graph.sources.text(unit.path) or ""
    own = "".join(text.split("\n")[reference.line - 1 : reference.line])
    if is_wrong_on_purpose(graph, unit, reference) or re.search(r"#\s*type: *ignore", own):
        return True
    word = re.escape(name)
    # These are `hasattr` and a patch in Python, and `x.name?.()` and `x.name && ...` in a script.
    if re.search(rf"(attr|patch[.\w]*)\(.*['\".]{word}['\"]|\.{word}\s*(\?\.|&&)", text):
        return True
    # In a script, a `try` is too common to say anything of a call inside it.
    if unit.language != "python":
        return is_tried(graph, unit, reference) and reference.imported != NONE
    return any(map(_EXPECTS_FAILURE.match, _blocks_around(graph, unit, reference)))


def is_wrong_on_purpose(graph: Graph, unit: Unit, reference: Reference) -> bool:
    """Return whether a comment for the compiler, or a test's `raises`, expects a use to be wrong."""
    *above, _ = (graph.sources.text(unit.path) or "").split("\n")[: reference.line]
    if re.search("@ts-(expect-error|ignore)", "".join(above[-1:])):
        return True
    return any(map(_EXPECTS_TYPE_ERROR.match, _blocks_around(graph, unit, reference)))


def _blocks_around(graph: Graph, unit: Unit, reference: Reference) -> Iterator[str]:
    """Yield the first line of each indented block that holds a reference, from the innermost outwards."""
    *above, own = (graph.sources.text(unit.path) or "").split("\n")[: reference.start_line]
    indent = len(own) - len(own.lstrip())
    for line in reversed(above):
        if line[:indent].strip():
            yield line.strip()
            indent = len(line) - len(line.lstrip())


def has_foreign_base(graph: Graph, kind: Definition) -> bool:
    """Return whether a type may inherit members that no file of the repository shows."""
    return any(
        not each(graph.linker.link(block.unit, reference), graph.linker.value_of)
        for ancestor in graph.linker.mro(kind)
        if isinstance(ancestor, Definition)
        for block in graph.linker.blocks(ancestor)
        for reference in block.unit.facts.references
        if reference.kind in BASE_KINDS and reference.source == block.number
    )
