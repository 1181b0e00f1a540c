"""The extractor for Vue, with `<script setup>`, the options API or a class."""

from collections.abc import Iterator

from tree_sitter import Node

from codetray.graph.facts import MODULE, WILDCARD, Facts, Import
from codetray.languages.typescript.components.reader import ComponentReader
from codetray.languages.typescript.extraction.chains import (
    NAMES,
    arguments_of,
    called_name,
    declared_value,
    first_child,
    members_of,
    unwrapped,
)
from codetray.languages.typescript.extraction.options import define_fields, define_instance, read_options
from codetray.languages.typescript.extraction.walker import ScriptScope, literal_name
from codetray.languages.typescript.extraction.wrappers import aliased
from codetray.languages.typescript.marks import COMPONENT, PROP, camel_case, pascal_case
from codetray.languages.vue.markup import VueScanner


def extract(root: Node, source: bytes) -> Facts:
    return _VueReader(root, source).read()


class _VueReader(ComponentReader):
    def __init__(self, root: Node, source: bytes) -> None:
        super().__init__(root, VueScanner(source))
        self._registered: dict[str, str] = {}  # The chains of the options' components and directives.
        self._typed_props: str | None = None  # The name of the type literal that lists the props.

    def before_walk(self, template: ScriptScope) -> None:
        values = {}
        for target, value in self._top_values():
            if called_name(self.walker, value) == "defineOptions":
                self._read_name(next(iter(arguments_of(value)), None))
            self._read_props(target, value)
            values[self.walker.text(target) if target else ""] = value
        for statement in self.root.named_children:
            if statement.type == "export_statement" and any(
                one.type == "default" for one in statement.children
            ):
                exported = statement.child_by_field_name("value") or statement.child_by_field_name(
                    "declaration"
                )
                if exported and exported.type in NAMES:
                    exported = values.get(self.walker.text(exported))
                if exported and (instance := self._read_instance(unwrapped(exported))):
                    template.this = instance
                    self.walker.facts.imports.append(Import(template.index, WILDCARD, "", instance))

    def after_walk(self) -> None:
        symbols = self.walker.symbols
        for symbol in symbols[1:]:
            if symbols[symbol.parent].name == self._typed_props:
                symbol.marks = PROP

    def tag_chain(self, written: str) -> str:
        if "." in written:
            return written
        pascal, camel = pascal_case(written), camel_case(written)
        is_camel = pascal not in self.declared and camel in self.declared
        return self._registered.get(pascal, camel if is_camel else pascal)

    def directive_chain(self, written: str) -> str:
        return self._registered.get(camel_case(written), camel_case(written))

    def _top_values(self) -> Iterator[tuple[Node | None, Node]]:
        """Yield each expression at the top of the scripts, with the pattern that it is given to."""
        for statement in self.root.named_children:
            if statement.type == "expression_statement" and (value := first_child(statement)):
                yield None, value
            for one in statement.named_children:
                if one.type == "variable_declarator" and (value := one.child_by_field_name("value")):
                    yield one.child_by_field_name("name"), value

    def _read_props(self, target: Node | None, value: Node) -> None:
        """Read `defineProps`, whose members the template knows by their bare names."""
        walker, call = self.walker, value
        if called_name(walker, call) == "withDefaults":
            call = next(iter(arguments_of(call)), call)
        if called_name(walker, call) != "defineProps":
            return
        # Props that are taken apart are variables, and a second definition would make their names ambiguous.
        is_listed = target is None or target.type == "identifier"
        if (types := call.child_by_field_name("type_arguments")) and (declared := first_child(types)):
            props = declared_value(walker, declared, self.module)
            walker.shown[declared.id], self._typed_props = is_listed, literal_name(declared)
        else:
            instance = define_instance(walker, call, self.module)
            for listing in arguments_of(call):
                define_fields(walker, listing, instance, PROP)
            for field in walker.symbols[instance + 1 :]:
                field.hidden = not is_listed
            props = walker.symbols[instance].name
        if props:
            walker.known[value.id] = props
            walker.facts.imports.append(Import(MODULE, WILDCARD, "", props))

    def _read_instance(self, exported: Node) -> str:
        """Return the chain of the component that a default export describes, if it can be told."""
        walker = self.walker
        if exported.type == "class_declaration":
            return walker.field_text(exported, "name")
        options = exported if exported.type == "object" else next(iter(arguments_of(exported)), None)
        if options is None or options.type != "object":
            return ""
        self._read_name(options)
        members = members_of(walker, options)
        for option, prefix in (("components", ""), ("directives", "v")):
            for key, (_, value) in members_of(
                walker, members[option][1] if option in members else None
            ).items():
                for chain in aliased(walker, value, self.module, is_component=True)[:1]:
                    self._registered[prefix + pascal_case(key)] = chain
        return read_options(walker, options, self.module)

    def _read_name(self, options: Node | None) -> None:
        _, name = members_of(self.walker, options).get("name", (None, None))
        if name and name.type == "string":
            self.walker.symbols[MODULE].marks = f"{COMPONENT} {pascal_case(self.walker.key(name))}"
