"""The part of Kotlin's walker that reads functions and properties."""

import re
from typing import ClassVar

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, INSTANCE, MODULE, UNKNOWN
from codetray.languages.common.class_walker import count
from codetray.languages.common.jvm_marks import (
    ARITY,
    CONSTRUCTOR,
    INVOCABLE,
    JVM_NAME,
    JVM_SETTER,
    LAMBDA,
    RECEIVER,
    TYPES,
    add_mark,
    has_mark,
)
from codetray.languages.common.typed_walker import child_of_type, first_of, on, parts
from codetray.languages.kotlin.expressions import THIS, KotlinExpressionWalker
from codetray.languages.kotlin.names import type_in, types_in

_KEPT_MODIFIERS = ("actual", "data", "expect", "operator", "override", "suspend")
_JVM_NAME = re.compile(r'(set:)?(?:kotlin\.jvm\.)?\bJvmName\((?:name *= *)?"([^"\s]+)"')
_TYPE_NAME = re.compile(r"(?:\w+\.)*(\w+)(?:<.*>)?\??", re.DOTALL)
_WORD = re.compile(rb"[a-z]+")
_MOST_ARGUMENTS = 255


class KotlinMemberWalker(KotlinExpressionWalker):
    """A walker that keeps signatures in marks, since Kotlin's monikers have no parameter lists."""

    visibilities: ClassVar = {"private": "private", "protected": "protected", "internal": "module"}

    def _item(self, node: Node, name: Node | None, kind: str, scope: int) -> int | None:
        """Define something with its modifiers and return its index, or None if it has no name."""
        if name is None or name.is_missing:
            return None
        modifiers = child_of_type(node, "modifiers")
        words = set(map(self._modifier, parts(modifiers)))
        index = self.define(node, kind, self.text(name), scope, self.visibility(words, "public"))
        symbol = self.symbols[index]
        if name.start_point[0] != node.start_point[0]:
            symbol.name_line = name.start_point[0] + 1
        for word in _KEPT_MODIFIERS:
            if word in words or (word == "expect" and has_mark(self.symbols[scope], word)):
                add_mark(symbol, word)
        if modifiers:
            self._rename(self.text(modifiers), index)
            self.visit(modifiers, index)
        return index

    def _modifier(self, node: Node) -> str:
        """Return a modifier as it is written, for `prepare` may have put a shorter one in its place."""
        return word[0].decode() if (word := _WORD.match(self.source, node.start_byte)) else ""

    def _generics(self, node: Node, scope: int) -> None:
        """Bind the type parameters. What they stand for may have more members than their bounds have."""
        parameters = parts(child_of_type(node, "type_parameters"))
        for name in filter(None, (child_of_type(one, "identifier") for one in parameters)):
            self.bound[self.text(name)] = UNKNOWN
        for one in (*parameters, *parts(child_of_type(node, "type_constraints"))):
            self.visit(type_in(one), scope)

    def _rename(self, annotations: str, index: int, *, is_setter: bool = False) -> None:
        for of_setter, name in _JVM_NAME.findall(annotations):
            add_mark(self.symbols[index], JVM_SETTER if of_setter or is_setter else JVM_NAME, name)

    def _hold(self, index: int, value: str) -> None:
        """Record what a definition holds or returns. Calling a function may give anything."""
        if value == FOREIGN:
            add_mark(self.symbols[index], INVOCABLE)
        elif value != UNKNOWN:
            self.symbols[index].value, self.symbols[index].value_scope = value, index

    def _arity(self, index: int, total: int, optional: int, modifiers: list[Node | None]) -> None:
        is_open = any(map(self._is_vararg, modifiers))
        # An override has the defaults of what it overrides.
        fewest = 0 if has_mark(self.symbols[index], "override") else max(total - optional - is_open, 0)
        add_mark(self.symbols[index], ARITY, f"{fewest}-{_MOST_ARGUMENTS if is_open else total}")

    def _is_vararg(self, modifiers: Node | None) -> bool:
        return any(self.text(one) == "vararg" for one in parts(modifiers))

    def _is_in_type(self, scope: int) -> bool:
        """Return whether what is declared here has a type before it in its moniker."""
        while self.symbols[scope].hidden:
            scope = self.symbols[scope].parent
        return self.symbols[scope].shape == "type"

    @on("function_declaration anonymous_function secondary_constructor anonymous_initializer")
    def _function(self, node: Node, scope: int) -> str:
        keyword = child_of_type(node, "constructor") or child_of_type(node, "init")
        kind = "constructor" if keyword else "method" if self._is_in_type(scope) else "function"
        index = self._item(node, keyword or node.child_by_field_name("name"), kind, scope)
        index, outer = index or self.declare_block(node, scope), self.enter()
        self._generics(node, index)
        parameters = child_of_type(node, "function_value_parameters")
        receiver, declared = _around(node, parameters)
        self._extend(receiver, index)
        self._signature(index, receiver, parameters)
        returned = self.visit(declared, index)
        if delegation := child_of_type(node, "constructor_delegation_call"):
            self._other_constructor(delegation, index)
        result = self._body(node, index)
        if kind != "constructor":
            self._hold(index, returned if declared else result)
        self.bound = outer
        return FOREIGN

    def _body(self, node: Node, scope: int) -> str:
        body = child_of_type(node, "function_body")
        chains = self.visit_all(parts(body) if body else filter(None, [child_of_type(node, "block")]), scope)
        return chains[-1] if chains else UNKNOWN

    def _extend(self, receiver: Node | None, index: int) -> None:
        if receiver:
            chain = self.visit(receiver, index)
            self.bound[THIS] = self.bound[f"{THIS}@{self.symbols[index].name}"] = chain
            add_mark(self.symbols[index], RECEIVER, chain)

    def _signature(self, index: int, receiver: Node | None, node: Node | None) -> None:
        """Read a function's parameters, and record what calls and overrides are matched against."""
        parameters = [one for one in parts(node) if one.type == "parameter"]
        modifiers: list[Node | None] = [one for one in parts(node) if one.type == "parameter_modifiers"]
        types = [*filter(None, [receiver]), *map(type_in, parameters)]
        add_mark(self.symbols[index], TYPES, ",".join(map(self._type_name, types)))
        optional = sum(one.type == "=" for one in node.children) if node else 0
        self._arity(index, len(parameters), optional, modifiers)
        if parameters and (receiver_chain := self._lambda_receiver(types[-1])) is not None:
            add_mark(self.symbols[index], LAMBDA, receiver_chain)
        own_modifiers = None
        for one in parts(node):
            if one.type == "parameter":
                self.bind_variable(one, index, UNKNOWN, "param", own_modifiers)
                if self._is_vararg(own_modifiers):
                    self.bound[self.text(first_of(one))] = f"Array.{INSTANCE}"
            elif one.type != "parameter_modifiers":
                self.visit(one, index)
            own_modifiers = one if one.type == "parameter_modifiers" else None

    def _type_name(self, node: Node | None) -> str:
        written = _TYPE_NAME.fullmatch(self.text(node)) if node else None
        return written[1] if written and written[1] not in self.bound else "T"

    def _lambda_receiver(self, node: Node | None) -> str | None:
        """Return the chain of a function type's receiver, which may be empty, or None for another type."""
        while node and node.type in ("nullable_type", "parenthesized_type"):
            node = type_in(node)
        if node is None or node.type != "function_type":
            return None
        receiver, _ = _around(node, child_of_type(node, "function_type_parameters"))
        names = ".".join(self.text(one) for one in parts(receiver) if one.type == "identifier")
        return (
            ""
            if receiver is None
            else f"{names}.{INSTANCE}"
            if names and names not in self.bound
            else UNKNOWN
        )

    def _other_constructor(self, node: Node, scope: int) -> None:
        owner, arguments = self.symbols[scope].parent, child_of_type(node, "value_arguments")
        chains = [self.symbols[owner].name]
        if child_of_type(node, "super"):
            chains = [one.chain for one in self.references if (one.source, one.kind) == (owner, "implements")]
        for chain in chains:
            self.suggest(first_of(node), "instantiates", scope, chain, count(arguments), CONSTRUCTOR)
        self.arguments(arguments, chains[0] if chains else UNKNOWN, scope)

    @on("property_declaration")
    def _property(self, node: Node, scope: int) -> None:
        variable = next((one for one in parts(node) if one.type.endswith("variable_declaration")), None)
        if variable is None:
            return
        name, is_member = child_of_type(variable, "identifier"), self.symbols[scope].shape == "type"
        kind = "property" if is_member else "constant"
        is_local = not is_member and (scope != MODULE or self._depth > 1)
        if is_local or (index := self._item(node, name, kind, scope)) is None:
            self.visit(child_of_type(node, "modifiers"), scope)
            self.bind_variable(variable, scope, self._initialiser(node, variable, scope))
            return
        outer = self.enter()
        self._generics(node, index)
        receiver, _ = _around(node, variable)
        self._extend(receiver, index)
        if receiver:
            add_mark(self.symbols[index], TYPES, self._type_name(receiver))
        declared = self.visit(type_in(variable), index)
        value = self._initialiser(node, variable, index)
        self.bound.pop(self.symbols[index].name, None)
        self.bound["field"] = declared if type_in(variable) else value
        for accessor in (one for one in parts(node) if one.type in ("getter", "setter")):
            self.blanked_names(accessor, index)
            # Its annotations may have been blanked out, and then lie before the node.
            written = self.source[(accessor.prev_sibling or accessor).end_byte : accessor.end_byte]
            self._rename(written.decode(errors="replace"), index, is_setter=accessor.type == "setter")
            self.visit(child_of_type(accessor, "modifiers"), index)
            self.bind_variable(accessor, index, self.bound["field"])
            result = self._body(accessor, index)
            value = result if accessor.type == "getter" and value == UNKNOWN else value
        self._hold(index, declared if type_in(variable) else value)
        self.bound = outer

    def _initialiser(self, node: Node, variable: Node, scope: int) -> str:
        after = (one for one in parts(node) if one.start_byte >= variable.end_byte)
        values = (one for one in after if one.type not in ("getter", "setter", "type_constraints"))
        return next(iter(self.visit_all(values, scope)), UNKNOWN)


def _around(node: Node, middle: Node | None) -> tuple[Node | None, Node | None]:
    """Return the types before and after one of a declaration's children: its receiver and its result."""
    types, position = types_in(node), middle.start_byte if middle else 0
    before = (one for one in types if one.start_byte < position)
    return next(before, None), next((one for one in types if one.start_byte > position), None)
