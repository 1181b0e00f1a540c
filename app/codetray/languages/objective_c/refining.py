"""Adds to the facts of Objective-C what a query cannot say: whole selectors, and the names in directives."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from codetray.graph.facts import UNKNOWN, Facts, Reference, Symbol
from codetray.languages.common.spans import Spans
from codetray.languages.objective_c.macros import CLASS_ANNOTATION, MEMBER_ANNOTATION, PROSE
from codetray.languages.objective_c.selectors import ANY_SELECTOR, INTERFACE, ONE_ARGUMENT, split_selector

_ACCESSOR = re.compile(rb"[gs]etter\s*=\s*(\w+)")
# The query for uses cannot give the names in these: they have no nodes, or are a category's own name.
_OPAQUE = re.compile(
    rb"""%b | %b | @selector\s*\((?P<selector>[\w:\s]+)\)
    | @(?:interface|implementation)[ \t]+(?P<extended>\w++)[ \t]*\(
    | NS_ERROR_ENUM\((?P<domain>\w+)
    | (?:^[ \t]*\#[ \t]*(?:define[ \t]+\w+|if|ifdef|ifndef|elif|undef)\b | (?=%b))
      (?P<directive>(?:\\\r?\n|[^\n@]|@(?!interface|protocol))*+)"""
    % (PROSE, MEMBER_ANNOTATION, CLASS_ANNOTATION),
    re.MULTILINE | re.VERBOSE,
)
_NAME = re.compile(PROSE + rb"|\b(?!defined\b)(?P<name>[A-Za-z_]\w*)")


def refine(root: Node, source: bytes, facts: Facts) -> None:
    """Give methods their parameters, and mark each message with those of the method that it asks for."""
    for symbol in facts.symbols[1:]:
        if node := root.named_descendant_for_byte_range(symbol.start, symbol.end):
            _describe(symbol, node)
    for reference in facts.references:
        if reference.kind == "method_call":
            name = root.named_descendant_for_byte_range(reference.start, reference.end)
            if name and (message := name.parent) and message.type == "message_expression":
                reference.marks = split_selector(_sent(message))[1]
        elif reference.kind == "references" and source.startswith(b":", reference.end):
            reference.marks = ONE_ARGUMENT  # A property names its setter.
    spans, line, position = Spans(facts.symbols), 1, 0
    for kind, selector, start, end in _opaque_uses(source):
        line, position = line + source.count(b"\n", position, start), start
        first, marks = split_selector(selector)
        use = Reference(kind, spans.around(start), f"{UNKNOWN}.{first}", line, line, line, start, end)
        use.marks = ANY_SELECTOR if kind == "reads" else marks
        facts.references.append(use)


def _describe(symbol: Symbol, node: Node) -> None:
    """Record a method's parameters, the accessors that a property names, or that a class is only declared."""
    while node.type == "implementation_definition" and node.named_children:
        node = node.named_children[0]
    if node.type in ("method_declaration", "method_definition"):
        keywords = (
            _text(before) if before.type == "identifier" else ""
            for before, part in pairwise(node.children)
            if part.type == "method_parameter"
        )
        symbol.parameters = split_selector("".join(f"{keyword}:" for keyword in keywords))[1]
    elif node.type == "property_declaration":
        symbol.marks = b" ".join(_ACCESSOR.findall(node.text or b"")).decode()
    elif node.type == "class_interface":
        symbol.marks = INTERFACE


def _sent(message: Node) -> str:
    """Return the selector of a message, or nothing if it has no argument."""
    colons = (before for before, part in pairwise(message.children) if part.type == ":")
    keywords = message.children_by_field_name("method")
    return "".join(f"{_text(before)}:" if before in keywords else ":" for before in colons)


def _opaque_uses(source: bytes) -> Iterator[tuple[str, str, int, int]]:
    """Yield in order the kind, the name or selector, and the offsets of each use that no query gives."""
    for found in _OPAQUE.finditer(source):
        if found["selector"]:
            yield "references", "".join(found["selector"].decode().split()), *found.span("selector")
        elif found["extended"]:
            yield "uses_type", found["extended"].decode(), *found.span("extended")
        elif found["domain"]:
            yield "reads", found["domain"].decode(), *found.span("domain")
        elif found.lastgroup:
            names = (one for one in _NAME.finditer(source, *found.span(found.lastgroup)) if one["name"])
            yield from (("reads", one["name"].decode(), *one.span()) for one in names)


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
