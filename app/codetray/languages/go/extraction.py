"""The extractor for Go, with the handlers for its declarations."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, MODULE, UNKNOWN, WILDCARD, Facts, Import
from codetray.languages.common.typed_walker import (
    BINDING,
    child_of_type,
    on,
    parameter_list,
    parts,
    parts_of,
)
from codetray.languages.go.expressions import CONTAINERS, GoExpressions, paired
from codetray.languages.go.marks import ANY_TYPE, CONTAINER
from codetray.languages.go.signatures import signature_of

_KINDS = {"struct_type": "struct", "interface_type": "interface"}
_USUAL_NAME = re.compile(r"(?:go-)?([^/]*?)(?:-go|\.go|[./]v\d+)*$")
_EMBEDDED = re.compile(r"([\w.]+)(?:\[[^|]*\])?")
_RECEIVER_TYPE = re.compile(r"\w+")


def extract(root: Node, source: bytes) -> Facts:
    walker = _GoWalker(source)
    facts = walker.read(root)
    walker.name_extensions()
    return facts


class _GoWalker(GoExpressions):
    def _item(self, node: Node, kind: str, scope: int, parameters: str = "") -> int:
        return self.declare(node, kind, scope, _visibility(self.field_text(node, "name")), parameters)

    @on("package_clause")
    def _package(self, node: Node, scope: int) -> None:
        self.facts.packages += map(self.text, parts(node))

    @on("import_spec")
    def _import(self, node: Node, scope: int) -> None:
        path, name = self.field_text(node, "path").strip('"`'), self.field_text(node, "name")
        usual = _USUAL_NAME.search(path[-200:])
        local = {"": usual[1] if usual else "", "_": "", ".": WILDCARD}.get(name, name)
        if local:
            self.imported[local] = path
        self.bring_in(node, node, "imports_module", Import(MODULE, local, path))

    @on("type_spec type_alias")
    def _type(self, node: Node, scope: int) -> None:
        body = node.child_by_field_name("type")
        index, outer = self._item(node, _KINDS.get(body.type if body else "", "type"), scope), self.enter()
        self._generics(node, index)
        if body and body.type in _KINDS:
            self._members(body, index)
        elif (chain := self.visit(body, index)) and node.type == "type_alias":
            self.give_value(index, scope, chain)
        if body and index != scope:
            self.symbols[index].marks = self._marks(body, is_alias=node.type == "type_alias")
        self.bound = outer

    def _marks(self, body: Node, *, is_alias: bool) -> str:
        if body.type in _KINDS:
            members = parts(child_of_type(body, "field_declaration_list") or body)
            embedded = (one for one in members if not one.child_by_field_name("name"))
            found = (_EMBEDDED.fullmatch(self.field_text(one, "type") or self.text(one)) for one in embedded)
            return " ".join(one[1] if one else ANY_TYPE for one in found)
        if is_alias:
            return "" if body.type in ("type_identifier", "qualified_type") else ANY_TYPE
        return CONTAINER if body.type in CONTAINERS else ""

    def _members(self, body: Node, owner: int) -> None:
        for member in parts(child_of_type(body, "field_declaration_list") or body):
            if member.type == "method_elem":
                self._callable(member, "method", owner)
            elif names := member.children_by_field_name("name"):
                self._fields(member, names, owner)
            elif member.type == "type_elem" and member.named_child_count == 1:
                self.visit_as(member.named_child(0), owner, "extends")
            elif embedded := member.child_by_field_name("type"):
                value = self.visit_as(embedded, owner, "extends")
                name = self.text(embedded).partition("[")[0].rpartition(".")[2]
                self.declare_hidden(member, "field", name, owner, value)
            else:
                self.visit(member, owner)

    def _fields(self, node: Node, names: list[Node], owner: int) -> None:
        """Define the fields that share a type. Their struct uses it, and each is typed as it."""
        since, value = len(self.references), self.visit_field(node, "type", owner)
        use = self.reference_to(value, since)
        for name in map(self.text, names):
            index = self.define(node, "field", name, owner, _visibility(name))
            self.give_value(index, owner, value)
            if use:
                self.references.append(replace(use, kind="typed_as", source=index))

    def _generics(self, node: Node, scope: int) -> None:
        for one in parts_of(node, "type_parameters"):
            self.bound.update((self.text(name), UNKNOWN) for name in one.children_by_field_name("name"))
            self.visit_field(one, "type", scope)

    @on("function_declaration")
    def _function(self, node: Node, scope: int) -> None:
        self._callable(node, "func", scope)

    @on("method_declaration")
    def _method(self, node: Node, scope: int) -> None:
        receiver = "".join(self.field_text(one, "type") for one in parts_of(node, "receiver"))
        name, *generics = _RECEIVER_TYPE.findall(receiver) or ["_"]
        outer = self.enter()
        self.bound.update(dict.fromkeys(generics, UNKNOWN))
        self._callable(node, "method", self.declare_hidden(node, "struct", name, scope, f"{name}.{INSTANCE}"))
        self.bound = outer

    def _callable(self, node: Node, kind: str, scope: int) -> None:
        index = self._item(node, kind, scope, parameter_list(self._signature(node)))
        if kind == "method" and index != scope:
            type_parameters = {name for name, value in self.bound.items() if value == UNKNOWN}
            self.symbols[index].marks = signature_of(node, self.source, type_parameters)
        self.give_value(index, scope, self._body(node, index, "param"))

    @on("func_literal")
    def _closure(self, node: Node, scope: int) -> None:
        self._body(node, scope, BINDING)

    def _body(self, node: Node, scope: int, parameter_kind: str) -> str:
        """Read a function's signature and body, and return the type of its first result."""
        outer = self.enter()
        self._generics(node, scope)
        result = node.child_by_field_name("result")
        has_list = result and result.type == "parameter_list"
        results = parts(result) if has_list else []
        parameters = [*parts_of(node, "receiver"), *parts_of(node, "parameters")]
        # All types are read before any name is bound, for the sake of `func f(url *url.URL) url.Values`.
        types = [self.visit_field(one, "type", scope) for one in (*results, *parameters)]
        returned = types[0] if results else self.visit(result, scope)
        for one, value in zip((*results, *parameters), types, strict=True):
            held = FOREIGN if one.type == "variadic_parameter_declaration" else value
            for name in one.children_by_field_name("name"):
                self.bind(one, name, scope, held, "local" if one in results else parameter_kind)
        body = node.child_by_field_name("body")
        self.visit_all(parts(body) if parameter_kind == "param" else filter(None, [body]), scope)
        self.bound = outer
        return returned

    def _signature(self, node: Node) -> Iterator[str]:
        for one in parts_of(node, "parameters"):
            if one.type == "variadic_parameter_declaration":
                yield "..."
                continue
            written = self.field_text(one, "type")
            for name in [self.text(name) for name in one.children_by_field_name("name")] or ["_"]:
                yield written if name == "_" else f"{name}:{written}"

    @on("const_spec var_spec")
    def _variables(self, node: Node, scope: int) -> None:
        names = [name for name in node.children_by_field_name("name") if name.is_named]
        values = self.visit_all(parts_of(node, "value"), scope)
        if declared := node.child_by_field_name("type"):
            values = [self.visit(declared, scope)] * len(names)
        for name, value in paired(names, values):
            if scope != MODULE:
                self.bind(node, name, scope, value)
            elif (text := self.text(name)) != "_":
                kind = node.type.removesuffix("_spec")
                self.give_value(self.define(node, kind, text, scope, _visibility(text)), scope, value)


def _visibility(name: str) -> str:
    return "public" if name[:1].isupper() else "module"
