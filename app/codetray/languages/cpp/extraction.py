"""The extractor for C++."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from codetray.graph.facts import BLOCK, NONE, OF_TYPE, SELF, UNKNOWN, Facts, Import
from codetray.languages.c import marks
from codetray.languages.c.declarators import Declarator, take_apart
from codetray.languages.common.typed_walker import child_of_type, on, parts
from codetray.languages.cpp.expressions import CppExpressionWalker

_VIRTUAL = re.compile(rb"\b(?:virtual|override|final)\b")
_MAX_QUALIFIERS = 12


def extract(root: Node, source: bytes) -> Facts:
    return _CppWalker(source).read(root)


class _CppWalker(CppExpressionWalker):
    """Reads namespaces, classes and templates. A namespace is a hidden block, so monikers leave it out."""

    def add_declared(self, node: Node, name: Node, kind: str, scope: int, *words: str) -> int:
        names, is_absolute = self.path_of(name, scope)
        *owners, last = names[-_MAX_QUALIFIERS:] or [name]
        # `void Cart::add() {}` adds to `Cart` without defining it.
        parent, chain = scope, marks.ROOT if is_absolute else ""
        for owner in owners:
            chain = self.follow(name, [owner], chain, scope)
            parent = self.declare_hidden(node, "class", self.text(owner), parent, chain + OF_TYPE)
            self.symbols[parent].value_scope = scope
        is_method = kind == "function" and self.symbols[parent].shape == "type"
        is_specialization = last.parent is not None and last.parent.type == "template_type"
        words = marks.SPECIALIZATION * is_specialization, *words
        index = self.add(node, last, "method" if is_method else kind, parent, *words)
        self.symbols[index].name = self.name_of(last)
        return index

    def function_in(self, declarator: Node | None) -> Declarator:
        declared = take_apart(declarator)
        last = declared.name
        while last is not None and last.type == "qualified_identifier":
            last = last.child_by_field_name("name")
        if last is not None and last.type == "operator_cast":
            return replace(declared, function=last)
        return declared

    def declare_function(self, node: Node, declared: Declarator, name: Node, scope: int) -> int:
        index = super().declare_function(node, declared, name, scope)
        symbol, body = self.symbols[index], node.child_by_field_name("body")
        if _VIRTUAL.search(self.source, node.start_byte, body.start_byte if body else node.end_byte):
            symbol.marks = f"{marks.VIRTUAL} {symbol.marks}"
        if declared.function and (result := child_of_type(declared.function, "trailing_return_type")):
            self.give_value(index, scope, next(iter(self.visit_all(parts(result), index)), UNKNOWN))
            symbol.value_scope = index
        return index

    def is_expansion(self, node: Node, declared: Declarator, scope: int) -> bool:
        name, owner = declared.name, self.symbols[scope]
        if name is None or name.type != "identifier" or not declared.function:
            return False
        if node.child_by_field_name("type") is None:
            return self.text(name) != owner.name
        return super().is_expansion(node, declared, scope)

    def read_bases(self, node: Node, kind: int) -> None:
        self.visit_field(node, "base", kind)
        for base in parts(child_of_type(node, "base_class_clause")):
            self.visit_as(base, kind, "extends")

    @on("field_initializer")
    def _field_initializer(self, node: Node, scope: int) -> None:
        name, *rest = parts(node) or [node]
        arguments = len(parts(rest[-1])) if rest else 0
        names, _ = self.path_of(name, scope)
        # A parameter may have the name of the field that it is stored in.
        outer, self.bound = self.bound, {}
        is_field = len(names) == 1 and name.type == "field_identifier" and not self.text(name)[:1].isupper()
        since = len(self.references)
        chain = self.follow(name, names, SELF if is_field else "", scope)
        self.bound = outer
        if reference := self.reference_to(chain, since):
            reference.kind, reference.arguments = ("writes", NONE) if is_field else ("calls", arguments)
        self.visit_all(rest, scope)

    @on("namespace_definition")
    def _namespace(self, node: Node, scope: int) -> None:
        name = node.child_by_field_name("name")
        if name is None:
            scope = self.declare_hidden(node, BLOCK, "", scope)
            self.symbols[scope].marks = marks.STATIC
        elif node.children[0].type != "inline":
            for one in self.path_of(name, scope)[0][:_MAX_QUALIFIERS]:
                scope = self.declare_hidden(node, BLOCK, self.take(one), scope)
        self.visit_field(node, "body", scope)

    @on("namespace_alias_definition")
    def _namespace_alias(self, node: Node, scope: int) -> None:
        alias, *rest = parts(node)
        if rest and (names := self.path_of(rest[-1], scope)[0]):
            chain = ".".join(map(self.take, names))
            self.facts.imports.append(Import(scope, self.take(alias), "", chain, marks=marks.USING))

    @on("using_declaration")
    def _using(self, node: Node, scope: int) -> None:
        names, is_absolute = self.path_of(parts(node)[-1], scope) if parts(node) else ([], False)
        since = len(self.references)
        chain = self.follow(node, names, marks.ROOT if is_absolute else "", scope)
        is_directive = any(one.type in ("namespace", "enum") for one in node.children)
        if not is_directive and (reference := self.reference_to(chain, since)):
            reference.kind, reference.imported = "imports_symbol", len(self.facts.imports)
        local = "" if is_directive else chain.rpartition(".")[2]
        self.facts.imports.append(Import(scope, local, "", chain, marks=marks.USING))

    @on("alias_declaration")
    def _alias(self, node: Node, scope: int) -> None:
        if name := node.child_by_field_name("name"):
            index = self.add(node, name, "type", scope)
            self.symbols[index].value = self.visit_field(node, "type", index)

    @on("concept_definition")
    def _concept(self, node: Node, scope: int) -> None:
        if name := node.child_by_field_name("name"):
            self.visit_all(parts(node)[1:], self.add(node, name, "interface", scope))

    @on("template_declaration")
    def _template(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("template_parameter_list")
    def _template_parameters(self, node: Node, scope: int) -> None:
        for parameter in parts(node):
            if "type_parameter" not in parameter.type and "template_template" not in parameter.type:
                self.visit(parameter, scope)
                continue
            declaration = parts(parameter)[-1] if "template_template" in parameter.type else parameter
            self.bind_local(child_of_type(declaration, "type_identifier"), scope, UNKNOWN)
            self.visit_field(declaration, "default_type", scope)

    @on("friend_declaration")
    def _friend(self, node: Node, scope: int) -> None:
        """Read a friend. Only one with a body is defined here, and any other is a use."""
        for child in parts(node):
            if child.type != "declaration":
                self.visit(child, scope)
                continue
            declared = take_apart(child.child_by_field_name("declarator"))
            self.visit_field(child, "type", scope)
            self.visit(declared.name, scope)
            if declared.function:
                self.visit_field(declared.function, "parameters", scope)
