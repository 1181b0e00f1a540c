"""The extractor for PHP, with the handlers for its declarations."""

from collections import defaultdict

from tree_sitter import Node

from codetray.graph.facts import BLOCK, INSTANCE, MODULE, NOTHING, OBJECT, SELF, SUPER, UNKNOWN, Facts, Import
from codetray.languages.common.typed_walker import child_of_type, on, parts, parts_of
from codetray.languages.php.docblocks import RESULT, one_of
from codetray.languages.php.expressions import PhpExpressions
from codetray.languages.php.marks import ABSTRACT, CALLABLE, CLOSURE, PROMOTED, SEPARATOR
from codetray.languages.php.names import PhpNamespace

_ANONYMOUS = "class@anonymous"


def extract(root: Node, source: bytes) -> Facts:
    return _PhpWalker(source).read(root)


class _PhpWalker(PhpExpressions):
    """A walker that puts what a namespace holds into a hidden block, which bears the namespace's name."""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._block = MODULE  # The block of the latest `namespace Name;`, which lasts until the next.
        self._top_level: set[int] = set()
        self._last_line = source.count(b"\n") + 1

    def read(self, root: Node) -> Facts:
        self._top_level = {one.start_byte for one in root.named_children}
        return super().read(root)

    def visit(self, node: Node | None, scope: int) -> str:
        return super().visit(node, scope or self._block)

    def _item(self, node: Node, kind: str, scope: int) -> int:
        index = self.declare(node, kind, scope, self._visibility(node))
        self.visit_field(node, "attributes", index)
        return index

    def _visibility(self, node: Node) -> str:
        written = (self.text(one).lower() for one in node.children if one.type == "visibility_modifier")
        return next((one for one in written if one in ("private", "protected")), "public")

    def _give(self, index: int, scope: int, value: str) -> None:
        if value != NOTHING:
            self.give_value(index, scope, value)

    @on("namespace_definition")
    def _namespace(self, node: Node, scope: int) -> None:
        name, body = self.field_text(node, "name"), node.child_by_field_name("body")
        self.namespace = PhpNamespace(name)
        if name and name not in self.facts.packages:
            self.facts.packages.append(name)
        if self._block:
            self.symbols[self._block].end = node.start_byte
        block = self.declare_hidden(node, BLOCK, SEPARATOR + name, MODULE)
        self._block = MODULE if body else block
        if not body:
            self.symbols[block].end, self.symbols[block].end_line = len(self.source), self._last_line
        self.visit(body, block)

    @on("namespace_use_declaration")
    def _use(self, node: Node, scope: int) -> None:
        prefix, clauses = child_of_type(node, "namespace_name"), parts_of(node, "body") or parts(node)
        # Without a group, `function` or `const` is part of the first clause, but holds for all.
        kind = self.field_text(node if prefix or not clauses else clauses[0], "type")
        for clause in clauses:
            if clause.type != "namespace_use_clause" or not parts(clause):
                continue
            name = parts(clause)[0]
            full_name = SEPARATOR.join(self.text(one).strip(SEPARATOR) for one in (prefix, name) if one)
            namespace, _, member = full_name.rpartition(SEPARATOR)
            local = self.field_text(clause, "alias") or member
            if not (kind or self.field_text(clause, "type")):
                self.namespace.aliases[local.lower()] = full_name
            self.bring_in(clause, name, "imports_symbol", Import(scope, local, SEPARATOR + namespace, member))

    @on("class_declaration interface_declaration trait_declaration enum_declaration")
    def _type(self, node: Node, scope: int) -> None:
        self._type_body(node, self._item(node, node.type.removesuffix("_declaration"), scope))

    @on("anonymous_class")
    def _anonymous_class(self, node: Node, scope: int) -> None:
        self.visit(child_of_type(node, "arguments"), scope)
        index = self.declare_hidden(node, "class", _ANONYMOUS, scope, OBJECT)
        self.visit_field(node, "attributes", index)
        self._type_body(node, index)

    def _type_body(self, node: Node, index: int) -> None:
        members = parts_of(node, "body")
        # The order of the bases is the order in which members are looked up.
        clauses = [(one, "implements") for one in members if one.type == "use_declaration"]
        clauses += [(one, "extends") for one in parts(node) if one.type == "base_clause"]
        clauses += [(one, "implements") for one in parts(node) if one.type == "class_interface_clause"]
        for clause, kind in clauses:
            for base in parts(clause):
                if base.type != "use_list":
                    self.class_of(base, index, kind)
        outer, self.given = self.given, defaultdict(set)
        with self.function_body({}):
            self.visit_field(node, "body", index)
        self._infer_properties(index)
        self.given = outer

    def _infer_properties(self, owner: int) -> None:
        """Give each property without a type the value that all assignments in its class agree on."""
        for index in range(owner + 1, len(self.symbols)):
            symbol = self.symbols[index]
            if symbol.parent == owner and symbol.kind == "property" and not symbol.value:
                self._give(index, owner, one_of(self.given.get(symbol.name, ())))
                symbol.value_scope = index

    @on("use_declaration")
    def _trait_rules(self, node: Node, scope: int) -> None:
        """Read `Trait::name insteadof Other` and `name as alias`, which each give a name to a method."""
        for rule in parts(child_of_type(node, "use_list")):
            method, *others = [one for one in parts(rule) if one.type != "visibility_modifier"] or [rule]
            *trait, name = parts(method) or [method]
            owner = self.class_of(trait[0], scope) if trait else SUPER
            chain = self.member(rule, owner, name, scope, "references")
            self.references[-1].marks = CALLABLE
            if rule.type == "use_instead_of_clause":
                self.declare_hidden(rule, "method", self.text(name), scope, chain)
                for one in others:
                    self.class_of(one, scope)
            elif others:
                self.declare_hidden(rule, "method", self.text(others[0]), scope, chain)

    @on("function_definition method_declaration")
    def _function(self, node: Node, scope: int) -> None:
        documented, owner = self.documented(node), self.symbols[scope]
        if node.type == "method_declaration" and self.field_text(node, "name") == "__construct":
            kind = "constructor"
        else:
            # An anonymous class adds nothing to a moniker, so its methods pass for functions around it.
            kind = "method" if owner.shape == "type" and not owner.hidden else "function"
        index = self._item(node, kind, scope)
        if index != scope and child_of_type(node, "abstract_modifier"):
            self.symbols[index].marks = ABSTRACT
        with self.function_body({}):
            for one in parts_of(node, "parameters"):
                value = self.parameter(one, index, documented)
                if one.type == "property_promotion_parameter":
                    self.symbols[self._property(one, one, scope, value)].marks = PROMOTED
            returned = node.child_by_field_name("return_type")
            self._give(index, scope, self.declared_type(returned, index, documented.get(RESULT, UNKNOWN)))
            self.visit_field(node, "body", index)

    @on("expression_statement")
    def _statement(self, node: Node, scope: int) -> None:
        """Read a statement. One that gives a closure to a variable of the file defines a function."""
        expression = (parts(node) or [node])[0]
        if node.start_byte in self._top_level and expression.type == "assignment_expression":
            left, right = expression.child_by_field_name("left"), expression.child_by_field_name("right")
            is_closure = right is not None and right.type in ("anonymous_function", "arrow_function")
            if is_closure and left and left.type == "variable_name":
                index = self.define(node, "function", self.text(left)[1:], scope, "public")
                self.symbols[index].marks = CLOSURE
                self.closures.add(self.text(left))
                self.write(left, scope)
                self.visit(right, index)
                return
        self.visit_all(node.named_children, scope)

    @on("property_declaration")
    def _properties(self, node: Node, scope: int) -> None:
        documented = self.documented(node)
        for element in (one for one in parts(node) if one.type == "property_element"):
            index = self._property(node, element, scope, UNKNOWN)
            noted = documented.get(self.field_text(element, "name")) or documented.get("", UNKNOWN)
            self._give(index, scope, self.declared_type(node.child_by_field_name("type"), index, noted))
            self.visit_field(element, "default_value", index)

    def _property(self, node: Node, element: Node, scope: int, value: str) -> int:
        name = element.child_by_field_name("name") or element
        index = self._named(node, name, "property", scope)
        self._give(index, scope, value)
        self.visit_field(node, "attributes", index)
        for hook in parts(child_of_type(node, "property_hook_list")):
            with self.function_body({}):
                for one in parts_of(hook, "parameters"):
                    self.parameter(one, index, {})
                self.visit_field(hook, "body", index)
        return index

    @on("const_declaration")
    def _constants(self, node: Node, scope: int) -> None:
        self.visit_field(node, "type", scope)
        for element in parts(node):
            if element.type == "const_element" and parts(element):
                name, *values = parts(element)
                index = self._named(node, name, "constant", scope)
                self.visit_field(node, "attributes", index)
                self.visit_all(values, index)

    @on("enum_case")
    def _enum_case(self, node: Node, scope: int) -> None:
        index = self._item(node, "constant", scope)
        self.give_value(index, scope, f"{SELF}.{INSTANCE}")
        self.visit_field(node, "value", index)

    def _named(self, node: Node, name: Node, kind: str, scope: int) -> int:
        """Define one of the names that a declaration lists."""
        index = self.define(node, kind, self.text(name).lstrip("&$ "), scope, self._visibility(node))
        if name.start_point[0] != node.start_point[0]:
            self.symbols[index].name_line = name.start_point[0] + 1
        return index
