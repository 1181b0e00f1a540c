"""Reads what C++ adds to the expressions and the types of C."""

import re

from tree_sitter import Node

from codetray.graph.facts import CALL, MAX_CHAIN_CHARACTERS, OF_TYPE, SELF, UNKNOWN, Reference
from codetray.languages.c.declarators import Declarator, take_apart
from codetray.languages.c.extraction import CWalker
from codetray.languages.c.marks import HELD, HOLDER_METHODS, ROOT
from codetray.languages.c.tokens import CPP_KEYWORDS
from codetray.languages.common.typed_walker import child_of_type, on, parts, parts_of

_HOLDERS = frozenset({"unique_ptr", "shared_ptr", "optional", "make_unique", "make_shared"})
_CASTS = frozenset({"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"})
# The likes of `std::decay_t<Cart>` and `std::vector<Cart>::reference` are not the library's own types.
_DERIVED_TYPE = re.compile(r"std\.\w+(?:_t$|\.)")
_MAKERS = frozenset({"std::make_unique", "std::make_shared"})
_TEMPLATES = frozenset({"template_type", "template_function", "template_method"})


class CppExpressionWalker(CWalker):
    """A walker for qualified names, templates, constructions and lambdas."""

    keywords = CPP_KEYWORDS
    has_constructors = True

    def path_of(self, node: Node, scope: int) -> tuple[list[Node], bool]:
        """Return the names in a qualified name, and whether it starts with `::`. Read its type arguments."""
        names: list[Node] = []
        is_absolute = node.type == "qualified_identifier" and node.child_by_field_name("scope") is None
        pending = [node]
        while pending:
            one = pending.pop()
            if one.type in ("qualified_identifier", "dependent_name", "nested_namespace_specifier"):
                pending += (child for child in reversed(parts(one)) if not child.is_error)
            elif one.type in _TEMPLATES:
                self.visit_field(one, "arguments", scope)
                pending += filter(None, [one.child_by_field_name("name")])
            elif not one.is_missing:
                names.append(one)
        return names, is_absolute

    def follow(self, node: Node, names: list[Node], chain: str, scope: int) -> str:
        """Refer to each name of a path that starts at `chain`, or in the scope if that is empty."""
        for name in names:
            if name.type == "decltype":
                chain = self.visit(name, scope)
                continue
            text = self.name_of(name)
            if not chain and text in self.bound:
                chain = self.bound[text]
                continue
            chain = f"{chain if len(chain) < MAX_CHAIN_CHARACTERS else UNKNOWN}.{text}" if chain else text
            is_type = name != names[-1] or name.type in ("type_identifier", "namespace_identifier")
            if chain != "std":
                self.refer(node, name, "uses_type" if is_type else "reads", scope, chain)
        return chain or UNKNOWN

    def name_of(self, name: Node) -> str:
        """Return a name as its symbol has it, also if it is an operator's or a destructor's."""
        if name.type == "operator_cast":
            return "operator"
        if name.type == "destructor_name":  # The class's own name in it is read from the text.
            return "".join(self.text(name).split())
        return " ".join(self.take(name).split()).replace(".", "")

    def through(self, owner: str, operator: str) -> str:
        if owner in (SELF, UNKNOWN) or owner.endswith(HELD):
            return owner.removesuffix(OF_TYPE)
        return f"{owner}.{operator}.{CALL}" if len(owner) < MAX_CHAIN_CHARACTERS else UNKNOWN

    def value_of(self, declared: Declarator, kind: str) -> str:
        """Count the pointers, since `->` and `[]` on one run none of the class's own operators."""
        value = super().value_of(declared, kind)
        return value + OF_TYPE * declared.indirection.count("*") if value.endswith(OF_TYPE) else value

    def note_construction(self, node: Node, declared: Declarator, kind: str) -> None:
        value, written = declared.value, node.child_by_field_name("type")
        arguments = declared.function.child_by_field_name("parameters") if declared.function else value
        is_constructed = arguments is None or arguments.type.endswith("_list")
        is_defined = node.type == "declaration" and b"extern" not in self.specifiers(node)
        if is_constructed and is_defined and not declared.indirection:
            self._construct(kind, len(parts(arguments)), written.start_byte if written else node.end_byte)

    def declare_local(self, node: Node, declared: Declarator, kind: str, scope: int) -> None:
        self.note_construction(node, declared, kind)
        # The grammar takes the arguments of `Lock guard(mutex)` for types, so they are read from the text.
        held, written = self.initialize(declared.value, kind, scope), node.child_by_field_name("type")
        is_inferred = written is not None and written.type == "placeholder_type_specifier"
        self.bind_names(declared.name, scope, held if is_inferred else self.value_of(declared, kind))

    def bind_names(self, name: Node | None, scope: int, value: str) -> None:
        is_several = name is not None and name.type == "structured_binding_declarator"
        for one in parts(name) if is_several else [name]:
            self.bind_local(one, scope, UNKNOWN if is_several else value)

    def _construct(self, kind: str, arguments: int, start: int) -> None:
        """Turn the use of a type that has just been read, at or after `start`, into a construction."""
        reference = self.reference_to(kind, 0)
        if reference and reference.start >= start and kind.endswith(OF_TYPE):
            reference.kind, reference.arguments = "instantiates", arguments

    @on("this")
    def _this(self, node: Node, scope: int) -> str:
        return SELF

    @on("dependent_type")
    def _dependent_type(self, node: Node, scope: int) -> str:
        return next(iter(self.visit_all(parts(node), scope)), UNKNOWN)

    @on("qualified_identifier template_type template_function")
    def _path(self, node: Node, scope: int) -> str:
        since = len(self.references)
        names, is_absolute = self.path_of(node, scope)
        last = self.text(names[-1]) if names else ""
        held = self._first_type_argument(names[-1], since) if last in _HOLDERS or last in _CASTS else None
        if last in _CASTS:
            return held[0] if held else UNKNOWN
        if held and last.startswith("make_") and (call := node.parent) and call.type == "call_expression":
            held[1].kind, held[1].arguments = "instantiates", len(parts_of(call, "arguments"))
        chain = self.follow(node, names, ROOT if is_absolute else "", scope)
        if held:
            return held[0] + OF_TYPE
        if _DERIVED_TYPE.match(chain):
            return UNKNOWN
        is_type = names and names[-1].type == "type_identifier" and self.reference_to(chain, since)
        return chain + OF_TYPE if is_type else chain

    def _first_type_argument(self, name: Node, since: int) -> tuple[str, Reference] | None:
        """Return the chain of the first type argument of a template that has just been read, and its use."""
        arguments = parts_of(name.parent, "arguments") if name.parent else []
        kind = arguments[0].child_by_field_name("type") if arguments else None
        uses = (one for one in reversed(self.references[since:]) if kind and one.kind == "uses_type")
        found = next((one for one in uses if kind and (one.start, one.end) == kind.byte_range), None)
        return (found.chain + OF_TYPE, found) if found else None

    @on("call_expression")
    def _cpp_call(self, node: Node, scope: int) -> str:
        function = node.child_by_field_name("function")
        head = self.source[node.start_byte : node.start_byte + 18].partition(b"<")[0].decode(errors="replace")
        if (
            head not in _CASTS | _MAKERS
            or function is None
            or function.type in (node.type, "field_expression")
        ):
            return self._call(node, scope)
        chain = self.visit(function, scope)
        self.visit_field(node, "arguments", scope)
        return chain

    @on("field_expression")
    def _cpp_field(self, node: Node, scope: int) -> str:
        operand, field = node.child_by_field_name("argument"), node.child_by_field_name("field")
        owner, operator = self.visit(operand, scope), node.child_by_field_name("operator")
        names, _ = self.path_of(field, scope) if field else ([], False)
        if len(names) != 1 or names[0].type == "destructor_name":
            return self.follow(node, names, "" if len(names) > 1 else UNKNOWN, scope)
        name = self.text(names[0])
        if operator and operator.type == "->":
            owner = self.through(owner, "operator->")
        elif name in HOLDER_METHODS and owner.endswith(HELD):
            owner = UNKNOWN
        chain = self.access(node, owner, names[0], scope)
        # A pair is the library's, but what it holds may be the repository's.
        return UNKNOWN if name in ("first", "second") else chain

    @on("new_expression compound_literal_expression")
    def _new(self, node: Node, scope: int) -> str:
        arguments = node.child_by_field_name("arguments") or node.child_by_field_name("value")
        self.visit_field(node, "placement", scope)
        self.visit_field(node, "declarator", scope)
        kind = self.visit_field(node, "type", scope)
        self._construct(kind, len(parts(arguments)), node.start_byte)
        self.initialize(arguments, kind, scope)
        return kind

    @on("lambda_expression")
    def _lambda(self, node: Node, scope: int) -> None:
        outer = self.enter()
        self.visit_field(node, "template_parameters", scope)
        for capture in parts_of(node, "captures"):
            if name := capture.child_by_field_name("left"):
                self.bound[self.take(name)] = self.visit_field(capture, "right", scope)
            else:
                self.visit(capture, scope)
        if declarator := node.child_by_field_name("declarator"):
            self.visit_all(parts_of(declarator, "parameters"), scope)
            self.visit(child_of_type(declarator, "trailing_return_type"), scope)
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("for_range_loop")
    def _range_loop(self, node: Node, scope: int) -> None:
        outer = self.enter()
        self.visit_field(node, "initializer", scope)
        kind = self.visit_field(node, "type", scope)
        self.visit_field(node, "right", scope)
        declared = take_apart(node.child_by_field_name("declarator"))
        self.bind_names(declared.name, scope, self.value_of(declared, kind))
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("catch_clause requires_expression")
    def _with_parameters(self, node: Node, scope: int) -> None:
        outer, parameters = self.enter(), node.child_by_field_name("parameters")
        self.visit_all([*parts(parameters), *(one for one in parts(node) if one != parameters)], scope)
        self.bound = outer

    @on("if_statement while_statement switch_statement")
    def _with_condition(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)
