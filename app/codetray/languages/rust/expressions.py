"""Rust's types, expressions and patterns."""

from tree_sitter import Node

from codetray.graph.facts import CALL, FOREIGN, SELF, UNKNOWN
from codetray.languages.common.typed_walker import TypedWalker, child_of_type, first_of, on, parts, parts_of

# Methods are called through these as if they were not there.
_POINTERS = frozenset({"Arc", "Box", "Cow", "MutexGuard", "Pin", "Rc", "Ref", "RefMut"})
_PATHS = ("scoped_identifier", "scoped_type_identifier")
_GENERICS = ("generic_type", "generic_type_with_turbofish")


class RustExpressions(TypedWalker):
    """The handlers for Rust's types, expressions and patterns."""

    literals = """string_literal raw_string_literal char_literal integer_literal float_literal boolean_literal
        primitive_type lifetime label line_comment block_comment inner_attribute_item"""

    def path(self, node: Node | None, scope: int) -> str:
        """Return the chain of `a::b::C`, and refer only to the type arguments in it."""
        steps = []
        while node is not None and node.type in (*_PATHS, *_GENERICS):
            if node.type in _PATHS:
                steps.append(self.field_text(node, "name"))
            self.visit_field(node, "type_arguments", scope)
            node = node.child_by_field_name("path" if node.type in _PATHS else "type")
        if node is not None and node.type == "bracketed_type":
            steps.append(self.visit(node, scope))
        elif node is not None:
            first = self.text(node) if node.child_count == 0 else UNKNOWN
            is_type = first[:1].isupper()  # A local does not hide a module.
            steps.append(self.bound.get(first, first) if is_type else first)
        return ".".join(reversed(steps[:16])) or UNKNOWN

    @on("type_identifier")
    def _type_name(self, node: Node, scope: int) -> str:
        return self.named_type(node, scope, self.text(node))

    @on("scoped_type_identifier")
    def _type_path(self, node: Node, scope: int) -> str:
        return self.named_type(node, scope, self.path(node, scope))

    @on("generic_type generic_type_with_turbofish")
    def _generic_type(self, node: Node, scope: int) -> str:
        arguments = [one for one in parts_of(node, "type_arguments") if one.type != "lifetime"]
        held = self.visit_all(arguments, scope)
        chain = self.named_type(node, scope, self.path(node.child_by_field_name("type"), scope))
        return held[0] if held and not _POINTERS.isdisjoint(chain.split(".")) else chain

    @on("reference_type pointer_type type_binding")
    def _referenced_type(self, node: Node, scope: int) -> str:
        return self.visit_field(node, "type", scope)

    @on("dynamic_type abstract_type")
    def _trait_object(self, node: Node, scope: int) -> str:
        return self.visit_field(node, "trait", scope)

    @on("bounded_type trait_bounds bracketed_type parenthesized_expression")
    def _first_part(self, node: Node, scope: int) -> str | None:
        return next(iter(self.visit_all(parts(node), scope)), None)

    @on("reference_expression")
    def _borrow(self, node: Node, scope: int) -> str:
        return self.visit_field(node, "value", scope)

    @on("type_cast_expression")
    def _cast(self, node: Node, scope: int) -> str:
        self.visit_field(node, "value", scope)
        return self.visit_field(node, "type", scope)

    @on("identifier")
    def _identifier(self, node: Node, scope: int) -> str:
        return self.name(node, scope)

    @on("self")
    def _self(self, node: Node, scope: int) -> str:
        return SELF

    @on("scoped_identifier")
    def _value_path(self, node: Node, scope: int) -> str:
        path, name = node.child_by_field_name("path"), node.child_by_field_name("name")
        owner = self.path(path, scope)
        if path and owner.rpartition(".")[2][:1].isupper():
            is_new = name and self.text(name) == "new"
            self.refer(path, path, "instantiates" if is_new else "references", scope, owner)
        return self.member(node, owner, name, scope)

    @on("field_expression")
    def _field(self, node: Node, scope: int) -> str:
        owner, name = self.visit_field(node, "value", scope), node.child_by_field_name("field")
        return self.member(node, owner, name if name and name.type == "field_identifier" else None, scope)

    @on("generic_function")
    def _turbofish(self, node: Node, scope: int) -> str:
        self.visit_field(node, "type_arguments", scope)
        return self.visit_field(node, "function", scope)

    @on("call_expression")
    def _call(self, node: Node, scope: int) -> str:
        since, function = len(self.references), node.child_by_field_name("function")
        chain = self.visit(function, scope)
        if function and function.type == "generic_function":
            function = function.child_by_field_name("function")
        kind = "method_call" if function and function.type == "field_expression" else _call_kind(chain)
        result = self.call(node, chain, since, kind)
        self.visit_field(node, "arguments", scope)
        # These are nearly always derived, so there is no definition to tell what they give.
        owner, _, name = chain.rpartition(".")
        is_derived = name == "clone" if kind == "method_call" else name == "default" and owner != "Default"
        return owner if is_derived else result

    @on("struct_expression")
    def _struct(self, node: Node, scope: int) -> str:
        since, chain = len(self.references), self.visit_field(node, "name", scope)
        self.call(node, chain, since, "instantiates")
        for field in parts_of(node, "body"):
            self.visit(field, scope)
            if name := field.child_by_field_name("field") or _shorthand(field):
                self.member(field, chain, name, scope, "writes")
        return chain

    @on("assignment_expression compound_assignment_expr")
    def _assignment(self, node: Node, scope: int) -> None:
        self.visit_as(node.child_by_field_name("left"), scope, "writes")
        self.visit_field(node, "right", scope)

    @on("macro_invocation")
    def _macro(self, node: Node, scope: int) -> None:
        if name := node.child_by_field_name("macro"):
            self.refer(node, name, "calls", scope, self.path(name, scope))
        self.visit(child_of_type(node, "token_tree"), scope)

    @on("token_tree")
    def _tokens(self, node: Node, scope: int) -> None:
        """Refer to the calls in a macro's arguments.

        A macro's arguments are not parsed, but most are expressions, whose calls are easy to pick out.
        """
        chain, joint = UNKNOWN, ""
        name: Node | None = None
        for token in node.children:
            kind, called, name = token.type, name, None
            if kind == "identifier":
                text, name = self.text(token), token
                chain = f"{chain}.{text}" if joint else self.bound.get(text, text)
                is_method = joint == "."
                if not joint and text in self.bound:
                    name = None
            elif kind == "token_tree":
                is_call = called and self.source[token.start_byte] == ord("(")
                if called and is_call:
                    self.refer(
                        called, called, "method_call" if is_method else _call_kind(chain), scope, chain
                    )
                chain = f"{chain}.{CALL}" if is_call and chain.count(".") < 16 else UNKNOWN
                self.visit(token, scope)
            elif kind in ("self", "crate", "super"):
                chain = SELF if kind == "self" else kind
            elif kind not in (".", "::"):
                chain = FOREIGN if kind == "primitive_type" else UNKNOWN
            joint = kind if kind in (".", "::") else ""

    @on("block if_expression while_expression match_arm")
    def _block(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("let_declaration let_condition")
    def _let(self, node: Node, scope: int) -> None:
        value = self.visit_field(node, "value", scope)
        if declared := node.child_by_field_name("type"):
            value = self.visit(declared, scope)
        self.visit_field(node, "alternative", scope)
        self.bind_pattern(node, node.child_by_field_name("pattern"), scope, value)

    @on("for_expression")
    def _for(self, node: Node, scope: int) -> None:
        self.visit_field(node, "value", scope)
        outer = self.enter()
        self.bind_pattern(node, node.child_by_field_name("pattern"), scope, UNKNOWN)
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("match_pattern")
    def _match_pattern(self, node: Node, scope: int) -> None:
        self.bind_pattern(node, first_of(node), scope, UNKNOWN)
        self.visit_field(node, "condition", scope)

    @on("closure_expression")
    def _closure(self, node: Node, scope: int) -> None:
        outer = self.enter()
        for one in parts_of(node, "parameters"):
            if one.type == "parameter":
                self.bind_parameter(one, scope, "local")
            else:
                self.bind_pattern(one, one, scope, UNKNOWN)
        self.visit_field(node, "return_type", scope)
        self.visit_field(node, "body", scope)
        self.bound = outer

    def bind_parameter(self, node: Node, scope: int, kind: str) -> None:
        value = self.visit_field(node, "type", scope)
        self.bind_pattern(node, node.child_by_field_name("pattern"), scope, value, kind)

    def bind_pattern(
        self, node: Node, whole: Node | None, scope: int, value: str, kind: str = "local"
    ) -> None:
        patterns = [whole] if whole else []
        while patterns:
            pattern = patterns.pop()
            if pattern.type in ("identifier", "shorthand_field_identifier"):
                if self.text(pattern)[:1].isupper():
                    self.name(pattern, scope)
                else:
                    self.bind(node, pattern, scope, value if pattern == whole else UNKNOWN, kind)
            elif pattern.type in (*_PATHS, *_GENERICS, "type_identifier", "macro_invocation"):
                self.visit(pattern, scope)
            else:
                patterns += reversed(pattern.named_children)


def _call_kind(chain: str) -> str:
    """Return the kind of reference that a call makes.

    Tuple structs and enum variants are called like functions.
    """
    return "instantiates" if chain.rpartition(".")[2][:1].isupper() else "calls"


def _shorthand(field: Node) -> Node | None:
    return first_of(field) if field.type == "shorthand_field_initializer" else None
