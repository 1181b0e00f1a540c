"""The extractor for C, which the one for C++ builds on."""

from msgspec.structs import replace
from tree_sitter import Node

from codetray.graph.facts import BLOCK, FOREIGN, INSTANCE, MINOR_KINDS, MODULE, UNKNOWN, Facts
from codetray.languages.c import marks
from codetray.languages.c.declarators import Declarator, signature_of, take_apart
from codetray.languages.c.expressions import ExpressionWalker
from codetray.languages.c.scopes import keys_of
from codetray.languages.c.unparsed import read_unparsed
from codetray.languages.common.typed_walker import child_of_type, on, parts, parts_of

_TYPE_KINDS = {
    "struct_specifier": "struct",
    "union_specifier": "struct",
    "enum_specifier": "enum",
    "class_specifier": "class",
}
_SPECIFIERS = frozenset({"storage_class_specifier", "type_qualifier"})
_EXTRAS = frozenset({"ERROR", "bitfield_clause", "attribute_specifier", "attribute_declaration"})


def extract(root: Node, source: bytes) -> Facts:
    facts = _PlainCWalker(source).read(root)
    for symbol in facts.symbols[1:]:
        if symbol.kind not in MINOR_KINDS:
            symbol.visibility = "module" if marks.has(symbol, marks.STATIC) else "public"
    return facts


class CWalker(ExpressionWalker):
    """Reads the declarations that C and C++ have in common. A local is only bound, and gets no symbol."""

    has_constructors = False  # With them, `Lock guard(mutex);` in a function declares a variable.

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._locals: dict[int, dict[str, str]] = {}  # All that each function binds, in any of its blocks.
        self._blocks: dict[str, dict[str, str]] = {}  # For each local, what is `bound` in its latest block.

    def read(self, root: Node) -> Facts:
        facts = super().read(root)
        read_unparsed(self, self._locals)
        facts.packages += sorted(set(keys_of(facts)))
        return facts

    def add(self, node: Node, name: Node, kind: str, scope: int, *words: str) -> int:
        """Define a name that `node` declares, with these marks, and return the symbol's index."""
        index = self.define(node, kind, self.take(name), scope)
        symbol, line = self.symbols[index], name.start_point[0] + 1
        symbol.name_line = line if line != symbol.start_line else 0
        symbol.marks = " ".join(filter(None, words))
        return index

    def add_declared(self, node: Node, name: Node, kind: str, scope: int, *words: str) -> int:
        """Define the name in a declarator or a type's head, which in C++ may be qualified."""
        return self.add(node, name, kind, scope, *words)

    def bind_local(self, name: Node | None, scope: int, value: str) -> None:
        if name is not None:
            text = self.take(name)
            if self._blocks.get(text) is self.bound and self.bound[text] != value:
                value = UNKNOWN  # Each branch of an `#if` gives it another type.
            self.bound[text], self._blocks[text] = value, self.bound
            if self.is_in_code(scope):
                self._locals[scope][text] = value

    def is_in_code(self, scope: int) -> bool:
        """Return whether a scope is a function's body, rather than a file, a namespace or a type."""
        return scope in self._locals

    def specifiers(self, node: Node) -> set[bytes]:
        source = self.source
        return {source[one.start_byte : one.end_byte] for one in node.children if one.type in _SPECIFIERS}

    def linkage(self, node: Node, scope: int) -> str:
        return marks.STATIC * (b"static" in self.specifiers(node) and self.symbols[scope].shape != "type")

    def value_of(self, declared: Declarator, kind: str) -> str:
        """Return the chain of a variable whose declaration starts with the type `kind`."""
        return UNKNOWN if declared.is_function_pointer else kind

    def declare_local(self, node: Node, declared: Declarator, kind: str, scope: int) -> None:
        self.bind_local(declared.name, scope, self.value_of(declared, kind))
        self.initialize(declared.value, kind, scope)

    def declare_function(self, node: Node, declared: Declarator, name: Node, scope: int) -> int:
        """Define a function or a prototype, and read its parameters. They stay bound."""
        parameters = declared.function.child_by_field_name("parameters") if declared.function else None
        kind = "function" if node.type == "function_definition" else "prototype"
        index = self.add_declared(
            node, name, kind, scope, self.linkage(node, scope), signature_of(parameters)
        )
        self._locals[index] = self.bound.copy()
        self.give_value(index, scope, self.value_of(declared, self.visit_field(node, "type", index)))
        self.visit_all(declared.rest, index)
        for one in parts(parameters):
            if one.type == "identifier":  # An old-style definition gives the types below.
                self.bound[self.take(one)] = UNKNOWN
            else:
                self.visit(one, index)
        if self.is_expansion(node, declared, scope):
            symbol = self.symbols[index]
            symbol.marks = f"{marks.EXPANSION} {symbol.marks}"
            self.refer(name, name, "calls", scope, symbol.name)
        return index

    def is_expansion(self, node: Node, declared: Declarator, scope: int) -> bool:
        """Return whether a function's name is really a macro's, as in `int WRAP(open)(int fd) {}`."""
        if not declared.name or not declared.function or not self.text(declared.name).isupper():
            return False
        end = declared.function.end_byte
        if self.source[end : end + 1] == b"(":
            return True
        first = "".join(map(self.text, parts_of(declared.function, "parameters")[:1]))
        is_modern = node.type == "function_definition" and not child_of_type(node, "declaration")
        return is_modern and first.isidentifier() and first != "void"

    def note_construction(self, node: Node, declared: Declarator, kind: str) -> None:
        """Note that a variable, whose type `kind` has just been read, may run a constructor."""

    def read_bases(self, node: Node, kind: int) -> None:
        """Read what stands between a type's name and its body."""

    @on("compound_statement")
    def _block(self, node: Node, scope: int) -> None:
        if not self.is_in_code(scope):  # A macro stands for the function's head.
            scope = self.declare_hidden(node, BLOCK, "", scope)
            self._locals[scope] = {}
        self.visit_block(node, scope)

    @on("for_statement parameter_list")
    def _scope(self, node: Node, scope: int) -> None:
        self.visit_block(node, scope)

    @on("parameter_declaration optional_parameter_declaration variadic_parameter_declaration")
    def _parameter(self, node: Node, scope: int) -> None:
        kind = self.visit_field(node, "type", scope)
        declared = take_apart(node.child_by_field_name("declarator"))
        self.visit_all(declared.rest, scope)
        if declared.function:
            self.visit_field(declared.function, "parameters", scope)
        self.visit_field(node, "default_value", scope)
        self.bind_local(declared.name, scope, self.value_of(declared, kind))

    @on("function_definition")
    def _function(self, node: Node, scope: int) -> None:
        declarator = node.child_by_field_name("declarator")
        declared = self.function_in(declarator)
        outer = self.enter()
        if declared.name and declared.function and not self.is_in_code(scope):
            inner = self.declare_function(node, declared, declared.name, scope)
        else:  # A macro makes this a function or a loop, and its names are read from the text.
            inner = scope if self.is_in_code(scope) else self.declare_hidden(node, BLOCK, "", scope)
            self._locals.setdefault(inner, {})
        kind = node.child_by_field_name("type")
        self.visit_all((one for one in node.named_children if one not in (declarator, kind)), inner)
        self.bound = outer

    def function_in(self, declarator: Node | None) -> Declarator:
        return take_apart(declarator)

    @on("declaration field_declaration")
    def _declaration(self, node: Node, scope: int) -> None:
        every = [self.function_in(one) for one in node.children_by_field_name("declarator")]
        if self.is_in_code(scope):
            self._local_declaration(node, every, scope)
            return
        kind = None
        for declared in every:
            if declared.name is None or self.is_expansion(node, declared, scope):
                continue
            if declared.function:
                outer = self.enter()
                self.declare_function(node, declared, declared.name, scope)
                self.bound = outer
            else:
                kind = self._variable(node, declared, declared.name, kind, scope)
        if not every:
            self._bare_type(node.child_by_field_name("type"), scope)
        self.visit_all([one for one in node.named_children if one.type in _EXTRAS], scope)

    def _local_declaration(self, node: Node, every: list[Declarator], scope: int) -> None:
        kind = self.visit_field(node, "type", scope)
        is_extern = b"extern" in self.specifiers(node)
        for declared in every:
            self.visit_all(declared.rest, scope)
            if not is_extern and (not declared.function or self.has_constructors):
                value = declared.value or node.child_by_field_name("value")
                # The grammars take the macro in `int count UNUSED = 0` for the name.
                is_macro = node.has_error and declared.name and self.text(declared.name).isupper()
                name = None if is_macro else declared.name
                self.declare_local(node, replace(declared, name=name, value=value), kind, scope)
            elif declared.function:  # This declares what another file defines, so it counts as a use.
                self.visit_field(declared.function, "parameters", scope)

    def _variable(self, node: Node, declared: Declarator, name: Node, kind: str | None, scope: int) -> str:
        """Define a global or a field, and return its type. `kind` is that type, if it has been read."""
        specifiers, value = self.specifiers(node), declared.value or node.child_by_field_name("default_value")
        is_member = self.symbols[scope].shape == "type"
        is_constant = value is not None and (not is_member or b"static" in specifiers)
        is_declared_only = value is None and (b"static" if is_member else b"extern") in specifiers
        label = "constant" if is_constant else "field" if is_member else "variable"
        words = self.linkage(node, scope), marks.EXTERN * is_declared_only
        index = self.add_declared(node, name, label, scope, *words)
        written = node.child_by_field_name("type")
        if kind is None:
            # A named type that is defined on the way does not belong to a mere field or variable.
            is_defined = (
                written and written.child_by_field_name("body") and written.child_by_field_name("name")
            )
            kind = self.visit(written, scope if is_defined and not is_constant else index)
            self.note_construction(node, declared, kind)
        self.give_value(index, scope, self.value_of(declared, kind))
        self.visit_all(declared.rest, index)
        self.initialize(value, kind, index)
        return kind

    def _bare_type(self, node: Node | None, scope: int) -> None:
        """Read a declaration that has no declarator. The members of a nameless union are its owner's."""
        body = node.child_by_field_name("body") if node else None
        if node and body and not node.child_by_field_name("name"):
            self.visit(body, scope)
        else:
            self.visit(node, scope)

    @on("type_definition")
    def _typedef(self, node: Node, scope: int) -> None:
        every = [take_apart(one) for one in node.children_by_field_name("declarator")]
        names = [one.name for one in every if one.name]
        written = node.child_by_field_name("type")
        indexes = [self.add(node, name, "type", scope) for name in names]
        if not indexes or written is None:
            self.visit(written, scope)
            return
        body, tag = written.child_by_field_name("body"), written.child_by_field_name("name")
        if body and not tag:  # The first name is the type's own, and the others stand for it.
            owner = self.symbols[indexes[0]]
            owner.marks = marks.TRANSPARENT * (written.type == "enum_specifier")
            self.visit(body, indexes.pop(0))
            kind = f"{owner.name}.{INSTANCE}"
        else:
            kind = self.visit(written, indexes[-1])
        for index in indexes:
            symbol = self.symbols[index]
            symbol.value = kind
            if tag and written.type in _TYPE_KINDS:
                is_same = self.text(tag) == symbol.name
                symbol.marks = f"{marks.TRANSPARENT} {marks.FORWARD}" if is_same else marks.TRANSPARENT
        for declared in every:
            self.visit_all(declared.rest, indexes[-1] if indexes else scope)
            if declared.function:
                self.visit_field(declared.function, "parameters", indexes[-1] if indexes else scope)

    @on(" ".join(_TYPE_KINDS))
    def _tagged_type(self, node: Node, scope: int) -> str:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if body is None:
            return self._tag(node, name, scope) if name else UNKNOWN
        is_plain_enum = node.type == "enum_specifier" and node.children[1].type not in ("class", "struct")
        if name and not name.is_missing:
            words = marks.TAG, marks.TRANSPARENT * is_plain_enum
            index = self.add_declared(node, name, _TYPE_KINDS[node.type], scope, *words)
        elif is_plain_enum:
            self.visit(body, scope)
            return FOREIGN
        else:
            return self._nameless_type(node, body, scope)
        self.read_bases(node, index)
        self.visit(body, index)
        return f"{self.symbols[index].name}.{INSTANCE}"

    def _nameless_type(self, node: Node, body: Node, scope: int) -> str:
        """Read the type of `struct { int x; } origin`, as a hidden type that lends the variable's name."""
        variable = self.symbols[scope]
        if variable.shape != "value" or variable.kind == BLOCK:
            variable = self.symbols[MODULE]
        name = variable.name or f"<{node.start_byte}>"
        index = self.declare_hidden(node, "struct", name, variable.parent if variable.name else scope)
        self.symbols[index].marks = f"{marks.NAMELESS} {marks.STATIC}"
        self.read_bases(node, index)
        self.visit(body, index)
        return f"{marks.NAMELESS}{index}"

    def _tag(self, node: Node, name: Node, scope: int) -> str:
        """Refer to the name in `struct cart`, which no local can hide."""
        if name.type != "type_identifier":
            return self.visit(name, scope)
        text = self.take(name)
        if not text:
            return UNKNOWN
        self.refer(node, name, "uses_type", scope, text)
        self.references[-1].marks = marks.TAG
        if self.source[node.end_byte : node.end_byte + 1] == b";" and not self.is_in_code(scope):
            self.symbols[self.add(node, name, _TYPE_KINDS[node.type], scope, marks.FORWARD)].hidden = True
        return f"{text}.{INSTANCE}"

    @on("enumerator")
    def _enumerator(self, node: Node, scope: int) -> None:
        name = node.child_by_field_name("name")
        if name is None or name.is_missing or self.source[name.end_byte : name.end_byte + 1] == b"(":
            return
        while self.symbols[scope].shape == "value" and self.symbols[scope].kind != BLOCK:
            scope = self.symbols[scope].parent
        self.visit_field(node, "value", self.add(node, name, "enum_constant", scope))


class _PlainCWalker(CWalker):
    """Defines a function's parameters and locals too, which rule files for C can ask about."""

    def declare_function(self, node: Node, declared: Declarator, name: Node, scope: int) -> int:
        index = super().declare_function(node, declared, name, scope)
        for one in parts_of(declared.function, "parameters") if declared.function else ():
            named = take_apart(one.child_by_field_name("declarator") or one).name
            if named and node.type == "function_definition":
                self.define_variable(one, "param", self.text(named), index)
        return index

    def declare_local(self, node: Node, declared: Declarator, kind: str, scope: int) -> None:
        # What an old-style definition declares before its body are its parameters.
        is_parameter = node.parent is not None and node.parent.type == "function_definition"
        if declared.name and not is_parameter:
            self.define_variable(node, "local", self.text(declared.name), scope)
        super().declare_local(node, declared, kind, scope)
