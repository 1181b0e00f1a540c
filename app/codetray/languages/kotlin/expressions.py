"""The part of Kotlin's walker that reads statements and expressions."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, NONE, SUPER, UNKNOWN
from codetray.languages.common.jvm_marks import (
    ACCESSOR,
    CALLEE,
    CAST,
    OPERATOR,
    RECEIVER,
    UNSURE,
    VARIABLE,
    add_mark,
)
from codetray.languages.common.jvm_names import component_name
from codetray.languages.common.typed_walker import BINDING, child_of_type, on, parts
from codetray.languages.kotlin.names import STRING, KotlinNameWalker, type_in

THIS = "this"

_NUMBER = f"Int.{INSTANCE}"
_KEYWORDS = frozenset({"null", "true", "false", "break", "continue"})
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem", "..": "rangeTo"}
_OPERATORS |= {"..<": "rangeUntil", **dict.fromkeys(("<", ">", "<=", ">="), "compareTo")}
_UNARY_OPERATORS = {"+": "unaryPlus", "-": "unaryMinus", "!": "not", "++": "inc", "--": "dec"}
_WITH_RIGHT_OPERAND = frozenset(
    {"binary_expression", "infix_expression", "range_expression", "in_expression"}
)
# The grammar reads `f<T>(x)` as two comparisons.
_TYPE_ARGUMENTS = re.compile(rb"<[\w.,<>?* ]{1,200}>(?=\()")

# What the standard library's functions do with a lambda.
_PASSING_THIS = frozenset({"apply", "run", "runCatching"})
_PASSING_IT = frozenset({"let", "also", "takeIf", "takeUnless", "use"})
_RETURNING_RECEIVER = frozenset({"apply", "also", "takeIf", "takeUnless"})
_BUILDERS = frozenset({"buildString", "buildList", "buildSet", "buildMap", "sequence"})
_WITHOUT_RECEIVER = re.compile(
    r"""(forEach|onEach|(flat)?[mM]ap|filter|fold|reduce|associate|group|sort|distinct|sum|min|max|first|last|find
    |single|indexOf|take|drop|getOr|joinTo|require|check|remove)([A-Z]\w*)?
    |any|all|none|count|partition|zip|lazy|repeat|synchronized|withLock|ifEmpty|ifBlank|onSuccess|onFailure""",
    re.VERBOSE,
)


class KotlinExpressionWalker(KotlinNameWalker):
    """A walker that gives each lambda a scope which says what its implicit receiver is."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._tested: set[str] = set()  # The first steps of the chains that `is` or `as` was applied to.

    @on("identifier")
    def _identifier(self, node: Node, scope: int) -> str:
        if self.text(node) in _KEYWORDS:
            return UNKNOWN
        since, chain = len(self.references), self.name(node, scope)
        return self._generic_call(node, chain, since, "calls")

    def _generic_call(self, node: Node, chain: str, since: int, kind: str) -> str:
        if _TYPE_ARGUMENTS.match(self.source, node.end_byte):
            self.call(node, chain, since, kind)
        return chain

    @on("number_literal")
    def _number(self, node: Node, scope: int) -> str:
        return _NUMBER

    @on("this_expression")
    def _this_expression(self, node: Node, scope: int) -> str:
        self._label(child_of_type(node, "identifier"), scope)
        return self.bound.get(self.text(node), UNKNOWN)

    def _label(self, name: Node | None, scope: int) -> None:
        """Refer to the class or the function that `this@` or `return@` names."""
        if name:
            self.suggest(name, "references", scope, self.text(name))

    @on("super_expression")
    def _super_expression(self, node: Node, scope: int) -> str:
        return self.visit(named, scope) if (named := type_in(node)) else SUPER

    @on("parenthesized_expression annotated_expression labeled_expression")
    def _wrapper(self, node: Node, scope: int) -> str:
        chains = self.visit_all(parts(node), scope)
        is_argument = self.source.endswith(b">", 0, node.start_byte)
        return chains[-1] if chains and not is_argument else UNKNOWN

    @on("return_expression")
    def _return(self, node: Node, scope: int) -> None:
        self._label(label := node.child_by_field_name("label"), scope)
        self.visit_all((one for one in parts(node) if one != label), scope)

    @on("navigation_expression")
    def _navigation(self, node: Node, scope: int) -> str | None:
        if len(both := parts(node)) != 2:
            self.visit_all(both, scope)
            return None
        owner = self.visit(both[0], scope)
        if child_of_type(node, "::"):
            self._callable(node, owner, both[1], scope)
            return None
        since = len(self.references)
        return self._generic_call(node, self._member(node, owner, both[1], scope), since, "method_call")

    def _member(self, node: Node, owner: str, name: Node, scope: int, kind: str = "reads") -> str:
        chain = self.member(node, owner, name, scope, kind)
        if owner.partition(".")[0] in self._tested:
            add_mark(self.references[-1], CAST)
        return chain

    @on("callable_reference")
    def _callable_reference(self, node: Node, scope: int) -> None:
        owner, name = type_in(node), child_of_type(node, "identifier")
        chain = self.visit(owner, scope)
        if name and owner:
            self._callable(node, chain, name, scope)
        elif name:
            self.refer(node, name, "references", scope, self.text(name))

    def _callable(self, node: Node, owner: str, name: Node, scope: int) -> None:
        if self.text(name) != "class":
            self._member(node, owner, name, scope, "references")

    @on("call_expression")
    def _call(self, node: Node, scope: int) -> str | None:
        callee, suffixes = _split_call(node)
        if callee is None:
            return None
        is_whole = True
        while callee.type in _WITH_RIGHT_OPERAND or _is_prefixed(callee):
            # The grammar reads `a + f {}` as a call of `a + f`, and `!f()` as one of `!f`.
            self._operator(callee, self._left_operand(callee, scope), scope)
            if not parts(callee):
                return None
            callee, is_whole = parts(callee)[-1], False
        result = self._invoke(node, callee, suffixes, scope)
        return result if is_whole else None

    def _invoke(self, node: Node, callee: Node, suffixes: dict[str, Node], scope: int) -> str:
        arguments, trailing = suffixes.get("value_arguments"), suffixes.get("annotated_lambda")
        count, since = len(parts(arguments)) + bool(trailing), len(self.references)
        chain, is_bare = self.visit(callee, scope), callee.type == "identifier"
        if self.reference_to(chain, since) is None or callee.type not in (
            "identifier",
            "navigation_expression",
        ):
            self._invoke_value(callee, chain, count, scope)
            chain, result, position = UNKNOWN, UNKNOWN, NONE
        else:
            result = self.call(node, chain, since, "calls" if is_bare else "method_call", count)
            position = len(self.references) - 1
        self.visit(suffixes.get("type_arguments"), scope)
        values = self.arguments(
            arguments, f"{self.bound.get(THIS, UNKNOWN)}.copy" if chain == "copy" else chain, scope
        )
        owner, _, name = chain.rpartition(".")
        if trailing:
            self.visit_all(parts(trailing)[:-1], scope)
            last = self._trailing_lambda(parts(trailing)[-1], chain, values, position, scope)
            if chain == "lazy":
                return last
        if owner and name == "copy" and all(len(parts(one)) == 2 for one in parts(arguments)):
            return owner
        if owner and trailing and name in _RETURNING_RECEIVER:
            return owner
        return f"{chain}.{INSTANCE}" if is_bare and chain[:1].isupper() else result

    def _invoke_value(self, callee: Node, chain: str, count: int, scope: int) -> None:
        """Record the call of a local or of an expression. A local that is no function hides none."""
        if chain != FOREIGN:
            self._imply(callee, chain, "invoke", scope, count)
            if callee.type == "identifier":
                self.suggest(callee, "calls", scope, self.text(callee), count, UNSURE)

    def _trailing_lambda(
        self, node: Node, callee: str, arguments: list[str], position: int, scope: int
    ) -> str:
        owner, _, name = callee.rpartition(".")
        if callee == "with" and arguments:
            return self._enter_lambda(node, scope, name, this=arguments[0])
        if owner and name in _PASSING_THIS:
            return self._enter_lambda(node, scope, name, this=owner)
        if callee in _BUILDERS:
            return self._enter_lambda(node, scope, name, this=FOREIGN)
        if name in _PASSING_IT or name in _PASSING_THIS:
            return self._enter_lambda(node, scope, name, it=owner or UNKNOWN)
        block = self.declare_block(node, scope)
        # The resolver prefers what the repository's own function says to what its name suggests.
        add_mark(self.symbols[block], CALLEE, str(position))
        is_plain = _WITHOUT_RECEIVER.fullmatch(name)
        add_mark(self.symbols[block], RECEIVER, "" if is_plain else UNKNOWN)
        return self._lambda_body(node, block, {"it": UNKNOWN} | ({} if is_plain else {THIS: UNKNOWN}))

    @on("lambda_literal")
    def _lambda(self, node: Node, scope: int) -> str:
        self._enter_lambda(node, scope, "", this=UNKNOWN, it=UNKNOWN)
        return FOREIGN

    def _enter_lambda(self, node: Node, scope: int, label: str, this: str = "", it: str = "") -> str:
        bound = {"it": it} if it else {}
        if this:
            scope = self.declare_block(node, scope)
            add_mark(self.symbols[scope], RECEIVER, this)
            bound |= {THIS: this, f"{THIS}@{label}": this}
        return self._lambda_body(node, scope, bound)

    def _lambda_body(self, node: Node, scope: int, bound: dict[str, str]) -> str:
        """Read a lambda with these further names in reach, and return the chain of its last statement."""
        outer, parameters = self.enter(), child_of_type(node, "lambda_parameters")
        only = bound.pop("it", UNKNOWN) if parameters else UNKNOWN
        self.bound |= bound
        for one in parts(parameters):
            self.bind_variable(one, scope, only, BINDING)
        chains = self.visit_all((one for one in parts(node) if one != parameters), scope)
        self.bound = outer
        return chains[-1] if chains else UNKNOWN

    def bind_variable(
        self, node: Node, scope: int, value: str, kind: str = "local", modifiers: Node | None = None
    ) -> None:
        """Bind a variable to its declared type or else to `value`, or each variable of a destructuring."""
        if node.type == "multi_variable_declaration":
            for number, one in enumerate(parts(node), 1):
                if (name := child_of_type(one, "identifier")) and self.text(name) != "_":
                    self.suggest(one, "method_call", scope, f"{value}.{component_name(number)}", 0, OPERATOR)
                    add_mark(self.facts.tentative[-1], VARIABLE, self.text(name))
                self.bind_variable(one, scope, UNKNOWN, kind)
        else:
            annotations = filter(None, [modifiers, *(one for one in parts(node) if one.type == "annotation")])
            value = self.visit(declared, scope) if (declared := type_in(node)) else value
            self.bind_annotated(node, child_of_type(node, "identifier"), scope, value, kind, annotations)

    @on("for_statement when_subject")
    def _binding(self, node: Node, scope: int) -> None:
        variables = [one for one in parts(node) if one.type.endswith("variable_declaration")]
        rest = [one for one in parts(node) if one not in variables and one.type != "label"]
        value, is_loop = self.visit(rest[0] if rest else None, scope), node.type == "for_statement"
        if is_loop:
            self._imply(rest[0] if rest else node, value, "iterator", scope, 0)
        outer = self.enter() if is_loop else self.bound
        for one in variables:
            self.bind_variable(one, scope, UNKNOWN if is_loop else value)
        if not is_loop:
            self._narrow(value, rest[0] if rest else node, scope)
        self.visit_all(rest[1:], scope)
        self.bound = outer

    @on("when_expression")
    def _when(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("catch_block")
    def _catch(self, node: Node, scope: int) -> None:
        outer = self.enter()
        self.bind_variable(node, scope, UNKNOWN, BINDING)
        self.visit(child_of_type(node, "block"), scope)
        self.bound = outer

    @on("is_expression as_expression")
    def _type_test(self, node: Node, scope: int) -> str | None:
        self._narrow(self.visit_field(node, "left", scope), node.child_by_field_name("left") or node, scope)
        wanted = self.visit_field(node, "right", scope)
        return wanted if node.type == "as_expression" else None

    def _narrow(self, chain: str, subject: Node, scope: int) -> None:
        self._tested.add(chain.partition(".")[0])
        if subject.type == "this_expression":
            add_mark(self.symbols[scope], UNSURE)

    @on("assignment")
    def _assign(self, node: Node, scope: int) -> None:
        left, operator = node.child_by_field_name("left"), self.field_text(node, "operator")
        since = len(self.references)
        if left and left.type == "index_expression":
            self._index(left, scope, "set")
        elif (chain := self.visit_as(left, scope, "writes")) and (name := _OPERATORS.get(operator[:-1])):
            self._also_access(chain, since, "reads")
            self._imply(left or node, chain, name, scope, 1)
            self._imply(left or node, chain, f"{name}Assign", scope, 1)
        self.visit_field(node, "right", scope)

    def _also_access(self, chain: str, since: int, kind: str) -> None:
        """Record the other half of `a.b += 1` or `a.b++`, which run both of a Java class's accessors."""
        if written := self.reference_to(chain, since):
            self.facts.tentative.append(other := replace(written, kind=kind))
            add_mark(other, ACCESSOR)

    @on("index_expression")
    def _index(self, node: Node, scope: int, name: str = "get") -> None:
        if chains := self.visit_all(parts(node), scope):
            self._imply(node, chains[0], name, scope, len(chains) - (name == "get"))

    @on("binary_expression infix_expression range_expression in_expression unary_expression")
    def _operation(self, node: Node, scope: int) -> str | None:
        since, left = len(self.references), self._left_operand(node, scope)
        right = self.visit(parts(node)[-1], scope) if parts(node) else UNKNOWN
        if node.type == "unary_expression":
            operator = self.field_text(node, "operator")
            if operator in ("++", "--") and not _is_prefixed(node):
                self._also_access(right, since, "writes")
            if operator in _UNARY_OPERATORS:
                self._imply(node, right, _UNARY_OPERATORS[operator], scope, 0)
            return right  # The grammar reads `!a.b` as `(!a).b`.
        return self._operator(node, right if node.type == "in_expression" else left, scope)

    def _left_operand(self, node: Node, scope: int) -> str:
        operands = parts(node)
        return self.visit(operands[0], scope) if len(operands) > 1 else UNKNOWN

    def _operator(self, node: Node, receiver: str, scope: int) -> str | None:
        """Record the call that stands between two operands, and return the chain of its result."""
        if node.type == "infix_expression" and len(operands := parts(node)) == 3:
            since, chain = len(self.references), self._member(node, receiver, operands[1], scope)
            return self.call(node, chain, since, "method_call", 1)
        sign = next((one for one in node.children if not one.is_named), None)
        if sign is None or node.type == "unary_expression":
            return None
        if name := "contains" if node.type == "in_expression" else _OPERATORS.get(sign.type):
            self._imply(sign, receiver, name, scope, 1)
        return receiver if sign.type == "?:" else None

    def _imply(self, node: Node, receiver: str, name: str, scope: int, count: int) -> None:
        """Record the call of an operator's function, unless the standard library surely has it."""
        if receiver not in (STRING, _NUMBER) or name in ("times", "invoke", "div", "unaryPlus"):
            self.suggest(node, "method_call", scope, f"{receiver}.{name}", count, OPERATOR)

    @on("property_delegate")
    def _delegate(self, node: Node, scope: int) -> str | None:
        chains = self.visit_all(parts(node), scope)
        if self.source.startswith(b"by lazy", node.start_byte):
            return chains[-1] if chains else None
        for name in ("provideDelegate", "getValue", "setValue") if chains else ():
            self._imply(node.children[0], chains[-1], name, scope, NONE)
        return None


def _split_call(node: Node) -> tuple[Node | None, dict[str, Node]]:
    """Return what is called, and what follows it by type. The grammar reads `f(a) {}` as two calls."""
    callee, by_type = _callee_and_suffixes(node)
    if callee and callee.type == "call_expression" and by_type.keys() == {"annotated_lambda"}:
        inner, earlier = _callee_and_suffixes(callee)
        if "annotated_lambda" not in earlier:
            return inner, earlier | by_type
    return callee, by_type


def _callee_and_suffixes(call: Node) -> tuple[Node | None, dict[str, Node]]:
    children = parts(call)
    return next(iter(children), None), {one.type: one for one in children[1:]}


def _is_prefixed(node: Node) -> bool:
    return node.type == "unary_expression" and not node.children[0].is_named
