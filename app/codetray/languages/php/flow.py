"""What PHP's variables hold, as a function's statements assign and test them."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from tree_sitter import Node

from codetray.graph.facts import INSTANCE, NOTHING, SELF, UNKNOWN, Reference
from codetray.languages.common.typed_walker import TypedWalker, on, parts
from codetray.languages.php.docblocks import documented_methods, documented_types, keyword_type, one_of
from codetray.languages.php.marks import CALLABLE
from codetray.languages.php.names import PhpNamespace, chain_of

_ASSIGNED = re.compile(rb"(\$\w+)\s*(?:\?\?)?=(?![=>])")
_SPACE = re.compile(rb"\s*")
_JUMPS = ("return_statement", "continue_statement", "break_statement", "exit_statement")
_MAX_TESTS = 16


class PhpFlow(TypedWalker):
    """The handlers for PHP's statements, which keep `bound` true of the place that is being read.

    A variable lives as long as its function. It is unknown where paths meet that gave it different values.
    """

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.namespace = PhpNamespace()
        self._replaced: dict[str, str] = {}  # What the variables held that this branch has assigned.
        self._documented: dict[str, str] = {}  # The types in the latest comment.
        self._comment_end = 0

    def documented(self, node: Node) -> Mapping[str, str]:
        """Return the types in the comment just before a node."""
        is_next = _SPACE.fullmatch(self.source, self._comment_end, node.start_byte)
        return self._documented if is_next else {}

    def assign(self, variable: str, value: str) -> None:
        self._replaced.setdefault(variable, self.bound.get(variable, NOTHING))
        self.bound[variable] = value

    def write(self, target: Node | None, scope: int, value: str = UNKNOWN) -> None:
        """Read what is assigned to: a variable, a property, or a list of them."""
        if target is not None and target.type == "variable_name":
            self.assign(self.text(target), value)
        elif target is not None and target.type in ("by_ref", "pair", "list_literal"):
            pending = parts(target)
            while pending:
                if (one := pending.pop()).type in ("by_ref", "list_literal"):
                    pending += parts(one)
                elif one.type.endswith(("variable_name", "access_expression")):
                    self.write(one, scope)
                else:
                    self.visit(one, scope)
        else:
            self.visit_as(target, scope, "writes")

    @contextmanager
    def function_body(self, variables: dict[str, str]) -> Iterator[None]:
        """Read a function, which starts with these variables and changes none outside it."""
        outer, self.bound, self._replaced = (self.bound, self._replaced), variables, {}
        yield
        self.bound, self._replaced = outer

    def branch(self, node: Node | None, scope: int, narrowed: Mapping[str, str] | None = None) -> str:
        """Read what may or may not run. Within it, the variables in `narrowed` are of those types."""
        outer, self._replaced = self._replaced, {}
        for variable, value in (narrowed or {}).items():
            self.assign(variable, value)
        chain = self.visit(node, scope)
        replaced, self._replaced = self._replaced, outer
        for variable, before in replaced.items():
            after, self.bound[variable] = self.bound[variable], before
            if not narrowed or narrowed.get(variable) != after:
                self.assign(variable, one_of((before, after)))
        return chain

    def _narrowed(self, condition: Node | None, *, holds: bool) -> dict[str, str]:
        """Return the types that `instanceof` proves if a condition holds, or if it fails."""
        found, pending = {}, [(condition, holds)]
        for _ in range(_MAX_TESTS):
            node, holds = pending.pop() if pending else (None, holds)
            if node is None:
                break
            operator = self.field_text(node, "operator").lower()
            if node.type == "parenthesized_expression" or operator == "!":
                pending += [(one, holds != (operator == "!")) for one in parts(node)]
            elif operator in (("&&", "and") if holds else ("||", "or")):
                pending += [(one, holds) for one in parts(node)]
            elif operator == "instanceof" and holds and self.field_text(node, "left")[1:].isidentifier():
                found[self.field_text(node, "left")] = self._tested_type(self.field_text(node, "right"))
        return found

    def _tested_type(self, written: str) -> str:
        if not written.replace("\\", "").isidentifier():
            return UNKNOWN
        # The value still has the members of its declared type, so a library's class does not rule those out.
        chain = chain_of(self.namespace.full_name(written), is_sure=False)
        return keyword_type(written) or f"{chain}.{INSTANCE}"

    @on("comment")
    def _note_comment(self, node: Node, scope: int) -> None:
        text = self.text(node)
        self._comment_end = node.end_byte
        self._documented = documented_types(text, self.namespace) if "@" in text else {}
        for variable, value in self._documented.items() if "@var" in text else ():
            if variable.startswith("$"):
                self.assign(variable, value)
        for row, name in documented_methods(text) if "@d" in text else ():
            line = node.start_point[0] + row + 1
            reference = Reference("references", scope, f"{SELF}.{name}", line, line, line, *node.byte_range)
            reference.marks = CALLABLE
            self.facts.tentative.append(reference)

    @on("if_statement else_if_clause")
    def _if(self, node: Node, scope: int) -> None:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        self.visit(condition, scope)
        self.branch(body, scope, self._narrowed(condition, holds=True))
        others = [one for one in parts(node) if one not in (condition, body)]
        for one in others:
            self.branch(one, scope)
        if body and not others and node.type == "if_statement" and _jumps(body):
            for variable, value in self._narrowed(condition, holds=False).items():
                self.assign(variable, value)

    @on("switch_block try_statement match_block")
    def _branches(self, node: Node, scope: int) -> None:
        for one in parts(node):
            self.branch(one, scope)

    @on("while_statement do_statement for_statement foreach_statement")
    def _loop(self, node: Node, scope: int) -> None:
        body, documented = node.child_by_field_name("body"), self.documented(node)
        children = parts(node)
        if node.type == "foreach_statement" and len(children) > 1:
            items, item, *children = children
            self.visit(items, scope)
            self.write(item, scope, documented.get(self.text(item), UNKNOWN))
        # A later round sees what an earlier one assigned.
        if any(value != UNKNOWN for value in self.bound.values()):
            for found in _ASSIGNED.finditer(self.source, node.start_byte, node.end_byte):
                if (variable := found[1].decode()) in self.bound:
                    self.assign(variable, UNKNOWN)
        for one in children:
            (self.branch if one == body else self.visit)(one, scope)

    @on("catch_clause")
    def _catch(self, node: Node, scope: int) -> None:
        caught = one_of(self.visit_all(parts(node.child_by_field_name("type")), scope))
        self.write(node.child_by_field_name("name"), scope, caught)
        self.visit_field(node, "body", scope)

    @on("global_declaration static_variable_declaration")
    def _shared_variables(self, node: Node, scope: int) -> None:
        for one in parts(node):
            if one.type == "variable_name":
                self.assign(self.text(one), self.documented(node).get(self.text(one), UNKNOWN))
            else:
                self.visit(one, scope)

    @on("conditional_expression")
    def _conditional(self, node: Node, scope: int) -> str:
        condition, body = node.child_by_field_name("condition"), node.child_by_field_name("body")
        tested = self.visit(condition, scope)
        first = self.branch(body, scope, self._narrowed(condition, holds=True)) if body else tested
        otherwise = self._narrowed(condition, holds=False)
        return one_of((first, self.branch(node.child_by_field_name("alternative"), scope, otherwise)))

    @on("binary_expression")
    def _binary(self, node: Node, scope: int) -> str:
        left, right = node.child_by_field_name("left"), node.child_by_field_name("right")
        operator, first = self.field_text(node, "operator").lower(), self.visit(left, scope)
        if operator == "??":
            return one_of((first, self.branch(right, scope)))
        if operator in ("&&", "and", "||", "or"):
            self.branch(right, scope, self._narrowed(left, holds=operator in ("&&", "and")))
        elif operator == "instanceof":
            self.class_of(right, scope)
        else:
            self.visit(right, scope)
        return UNKNOWN if operator == "|>" else NOTHING

    def class_of(self, node: Node | None, scope: int, kind: str = "uses_type") -> str:
        """Read what stands where a class is expected, and return the chain of its instances."""
        if node is None or node.type not in ("name", "qualified_name", "relative_name"):
            return self.visit(node, scope)
        written = self.text(node)
        if written.lower() in ("self", "static", "parent", ""):
            return SELF if keyword_type(written) == SELF else UNKNOWN
        self.refer(node, node, kind, scope, chain := self.namespace.chain(written))
        return f"{chain}.{INSTANCE}"


def _jumps(body: Node) -> bool:
    """Return whether a statement or a block ends by leaving."""
    last = (parts(body) or [body])[-1] if body.type == "compound_statement" else body
    return last.type in _JUMPS or any(one.type == "throw_expression" for one in last.named_children[:1])
