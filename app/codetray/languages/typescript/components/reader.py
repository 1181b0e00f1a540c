"""Turns a component file's scripts and template into facts."""

import re
from bisect import bisect_left
from functools import cache

from msgspec.structs import replace
from tree_sitter import Language, Node, Parser, Range
from tree_sitter_typescript import language_tsx

from codetray.graph.facts import BLOCK, MAX_STEPS, MODULE, UNKNOWN, Facts, Import, Reference, Symbol
from codetray.languages.common.bounded_parse import parse_bounded
from codetray.languages.common.spans import Spans
from codetray.languages.typescript.components.scanner import MarkupScanner
from codetray.languages.typescript.components.template import ROOT, Bit, Purpose, TemplateScope
from codetray.languages.typescript.extraction import HANDLERS
from codetray.languages.typescript.extraction.chains import DOTTED, NAMES, first_child
from codetray.languages.typescript.extraction.functions import define_parameters
from codetray.languages.typescript.extraction.uses import use_name
from codetray.languages.typescript.extraction.walker import ScriptScope, ScriptWalker
from codetray.languages.typescript.marks import ACTION, COMPONENT, KEY, TEMPLATE, camel_case

# What is put around a bit so that the grammar takes it for a program.
_FRAMES = {
    Purpose.EXPRESSION: (b"(", b")"),
    Purpose.HANDLER: (b"", b""),
    Purpose.PARAMETERS: (b"(", b")=>0"),
}
_NAME = re.compile(r"[^\W\d][\w$-]*|\$[\w$]*")


class ComponentReader:
    """The extractor for one component file. Each framework adds what its compiler knows."""

    def __init__(self, root: Node, scanner: MarkupScanner) -> None:
        self.root = root
        self.walker = ScriptWalker(scanner.source)
        self.walker.is_component = True
        self.walker.symbols[MODULE].marks = COMPONENT
        self.module = ScriptScope(MODULE, MODULE)
        self.declared: set[str] = set()  # The names at the top of the scripts, once they are walked.
        self._scanner = scanner
        self._line_feeds = [found.start() for found in re.finditer(b"\n", scanner.source)]
        self._parser = Parser(_grammar())
        self._scopes: list[ScriptScope] = []

    def read(self) -> Facts:
        walker, bits = self.walker, self._scanner.bits
        for scope in self._scanner.scopes:
            self._scopes.append(self._define_scope(scope))
        walker.symbols[self._scopes[ROOT].index].marks = TEMPLATE
        self.before_walk(self._scopes[ROOT])
        for bit in reversed(bits):
            if bit.purpose in _FRAMES:
                self._queue(bit)
        walker.run(self.root, self.module, HANDLERS)
        self.declared = {one.name for one in walker.symbols if one.parent == MODULE and not one.hidden}
        self.declared |= {one.local for one in walker.facts.imports if one.scope == MODULE}
        self._read_names([bit for bit in bits if bit.purpose not in _FRAMES])
        self.after_walk()
        return walker.facts

    def before_walk(self, template: ScriptScope) -> None:
        """Tell the walker what the framework makes of the scripts."""

    def after_walk(self) -> None:
        """Mend the facts where the framework reads a name in its own way."""

    def tag_chain(self, written: str) -> str:
        return written

    def directive_chain(self, written: str) -> str:
        return written

    def _define_scope(self, scope: TemplateScope) -> ScriptScope:
        symbols = self.walker.symbols
        outer = self._scopes[scope.parent] if self._scopes else self.module
        span = self._line(scope.start), self._line(scope.end - 1), scope.start, scope.end
        if scope.name:
            # The scripts can use a function at the top of the template.
            parent = MODULE if scope.parent == ROOT else outer.index
            symbols.append(Symbol("function", scope.name, parent, *span, "module", hidden=scope.is_passed))
            symbols[-1].parameters = "()"
            return outer.inside(len(symbols) - 1, UNKNOWN)
        # The root spans nothing, or what stands in the scripts would seem to lie in it.
        symbols.append(Symbol(BLOCK, "", outer.index, *(span if self._scopes else (1, 1, 0, 0)), hidden=True))
        inner = outer.block(len(symbols) - 1)
        inner.is_local = True
        return inner

    def _queue(self, bit: Bit) -> None:
        walker, program = self.walker, self._parse(bit)
        scope = self._scopes[bit.scope]
        scope.this = self._scopes[ROOT].this
        statement = first_child(program) if program and program.named_child_count == 1 else None
        only = first_child(statement) if statement and statement.type == "expression_statement" else None
        if bit.purpose is Purpose.PARAMETERS:
            if only and only.type == "arrow_function":
                listed = define_parameters(walker, only, scope)
                if walker.symbols[scope.index].kind != BLOCK:
                    walker.symbols[scope.index].parameters = listed
        elif bit.purpose is Purpose.HANDLER and only and (only.type in NAMES or only.type in DOTTED):
            use_name(walker, only, "method_call" if only.type in DOTTED else "calls", scope)
        else:
            walker.visit(program, scope)

    def _parse(self, bit: Bit) -> Node | None:
        """Return the tree of a bit, whose nodes have their positions in the file."""
        before, after = _FRAMES[bit.purpose]
        text, start = before + self._scanner.code[bit.start : bit.end] + after, bit.start - len(before)
        row = self._line(bit.start) - 1
        column = max(start - self._line_feeds[row - 1] - 1, 0) if row else start
        last = row + text.count(b"\n"), column + len(text)
        self._parser.included_ranges = [Range((row, column), last, start, start + len(text))]
        tree = parse_bounded(self._parser, text, start)
        return tree.root_node if tree else None

    def _read_names(self, bits: list[Bit]) -> None:
        """Read the bits that are just a name. Each is looked up in whatever the walk found around it."""
        facts, spans = self.walker.facts, Spans(self.walker.symbols)
        around = {start: spans.around(start) for start in sorted(bit.start for bit in bits)}
        tag, tag_line = "", 0
        for bit in bits:
            written = self._scanner.source[bit.start : bit.end].decode(errors="replace").strip()
            line, scope = self._line(bit.start), self._scopes[bit.scope]
            reference = Reference("reads", scope.source, "", line, line, line, bit.start, bit.end)
            reference.scope = around[bit.start] or scope.index
            if bit.purpose is Purpose.MODULE:
                facts.references.append(
                    replace(reference, kind="imports_module", imported=len(facts.imports))
                )
                facts.imports.append(Import(MODULE, "", written))
            elif not all(map(_NAME.fullmatch, written.split("."))):
                continue
            elif bit.purpose is Purpose.TAG:
                tag, tag_line = self.tag_chain(written), line
                self._refer(reference, "calls", tag)
            elif bit.purpose in (Purpose.PROP, Purpose.ACTION):
                chain = f"{UNKNOWN}.{camel_case(written)}"
                marks = f"{KEY} {tag}" if bit.purpose is Purpose.PROP else ACTION
                facts.tentative.append(replace(reference, kind="references", chain=chain, marks=marks))
            elif bit.purpose is Purpose.CLOSING_TAG:
                if line != tag_line:
                    self._refer(reference, "references", self.tag_chain(written))
            elif bit.purpose is Purpose.DIRECTIVE:
                self._refer(reference, "calls", self.directive_chain(written))
            elif bit.purpose is Purpose.NAME or written in self.declared:
                self._refer(reference, "reads", camel_case(written))

    def _refer(self, reference: Reference, kind: str, chain: str) -> None:
        """Add a reference, and a read of each thing that its dotted name is taken from."""
        steps = chain.split(".")[:MAX_STEPS]
        for length in range(len(steps), 0, -1):
            own_kind = kind if length == len(steps) else "reads"
            self.walker.facts.references.append(
                replace(reference, kind=own_kind, chain=".".join(steps[:length]))
            )

    def _line(self, offset: int) -> int:
        return bisect_left(self._line_feeds, offset) + 1


@cache
def _grammar() -> Language:
    return Language(language_tsx())
