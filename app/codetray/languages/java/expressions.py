"""The part of Java's walker that reads statements, expressions and the names of types."""

import re

from tree_sitter import Node

from codetray.graph.facts import FOREIGN, NONE, OF_TYPE, SELF, UNKNOWN, Reference
from codetray.languages.common.class_walker import ClassWalker, count
from codetray.languages.common.evident_types import predefined, type_name
from codetray.languages.common.jvm_marks import ARGUMENTS, CAPTURED, CASE, CONSTRUCTOR, LABEL, add_mark
from codetray.languages.common.jvm_names import component_name
from codetray.languages.common.typed_walker import (
    BINDING,
    child_of_type,
    first_of,
    on,
    parts,
    parts_of,
)
from codetray.languages.java.overloads import NULL

_STRING = predefined("String")
_LITERAL_TYPES = {"string_literal": "String", "character_literal": "char", "null_literal": NULL}
_LITERAL_TYPES |= {"true": "boolean", "false": "boolean"}
_PLAIN_PATTERN = re.compile(rb"(?!.*!\s*\().*\binstanceof\b.*", re.DOTALL)
_INFERRED = ("var", "val")  # The second is Lombok's.
_OUTER = "outer "  # Before a name in `bound`, it says that the local was declared outside the class.


class JavaExpressionWalker(ClassWalker):
    """A walker for all that stands inside Java's declarations."""

    literals = """void_type line_comment block_comment requires_module_directive
        exports_module_directive opens_module_directive break_statement continue_statement"""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._subject = UNKNOWN  # The chain of what the innermost `switch` is about.

    def enter_class(self) -> dict[str, str]:
        """Open the scope of a class, whose inherited fields hide the locals around it."""
        outer = self.enter()
        self.bound |= {_OUTER + name: "" for name in outer if not name.startswith(_OUTER)}
        return outer

    def bind(self, node: Node, name: Node | None, scope: int, value: str, kind: str = "local") -> None:
        is_array = node.child_by_field_name("dimensions")  # As in `int row[]`.
        super().bind(node, name, scope, FOREIGN if is_array else value, kind)
        if name:
            self.bound.pop(_OUTER + self.text(name), None)

    @on("identifier")
    def _identifier(self, node: Node, scope: int) -> str:
        if (name := self.text(node)) in self.bound and _OUTER + name in self.bound:
            self.suggest(node, "reads", scope, f"{SELF}.{name}", NONE, CAPTURED)
        return self.name(node, scope)

    @on("integral_type floating_point_type boolean_type")
    def _primitive(self, node: Node, scope: int) -> str:
        return predefined(self.text(node))

    @on(" ".join(_LITERAL_TYPES))
    def _literal(self, node: Node, scope: int) -> str:
        return predefined(_LITERAL_TYPES[node.type])

    @on("decimal_integer_literal hex_integer_literal")
    def _integer(self, node: Node, scope: int) -> str:
        return predefined("long" if self.text(node).endswith(("l", "L")) else "int")

    @on("decimal_floating_point_literal")
    def _fraction(self, node: Node, scope: int) -> str:
        return predefined("float" if self.text(node).endswith(("f", "F")) else "double")

    @on("class_literal")
    def _class_literal(self, node: Node, scope: int) -> str:
        self.visit_all(parts(node), scope)
        return predefined("Class")

    @on("binary_expression")
    def _binary(self, node: Node, scope: int) -> str | None:
        types = [*map(type_name, self.visit_all(parts(node), scope))]
        return _STRING if "String" in types and self.field_text(node, "operator") == "+" else None

    @on("local_variable_declaration")
    def _locals(self, node: Node, scope: int) -> None:
        annotations = parts(child_of_type(node, "modifiers"))
        declared = self.visit_field(node, "type", scope)
        is_inferred = self.field_text(node, "type") in _INFERRED
        for one in node.children_by_field_name("declarator"):
            value = self.visit_field(one, "value", scope)
            name, held = one.child_by_field_name("name"), value if is_inferred else declared
            self.bind_annotated(one, name, scope, held, "local", annotations)

    @on("resource")
    def _resource(self, node: Node, scope: int) -> None:
        self._variable(node, scope, "local")

    @on("formal_parameter spread_parameter catch_formal_parameter type_pattern record_pattern_component")
    def _variable(self, node: Node, scope: int, kind: str = BINDING) -> None:
        declarator, modifiers = child_of_type(node, "variable_declarator"), child_of_type(node, "modifiers")
        name = (declarator or node).child_by_field_name("name") or child_of_type(node, "identifier")
        chains = [self.visit(one, scope) for one in parts(node) if one not in (name, declarator, modifiers)]
        known = next((chain for chain in chains if chain != UNKNOWN), UNKNOWN)
        if chains:  # Or it is `try (stream)`, which declares nothing.
            self.bind_annotated(node, name, scope, FOREIGN if declarator else known, kind, parts(modifiers))

    @on("enhanced_for_statement")
    def _for_each(self, node: Node, scope: int) -> None:
        self.visit_field(node, "value", scope)
        outer, name = self.enter(), node.child_by_field_name("name")
        declared = self.visit_field(node, "type", scope)
        held = FOREIGN if node.child_by_field_name("dimensions") else declared
        self.bind_annotated(name or node, name, scope, held, "local", parts(child_of_type(node, "modifiers")))
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("instanceof_expression")
    def _instance_of(self, node: Node, scope: int) -> None:
        self.visit_field(node, "left", scope)
        self.visit_field(node, "pattern", scope)
        tested = self.visit_field(node, "right", scope)
        self.bind(node, node.child_by_field_name("name"), scope, tested, BINDING)

    @on("if_statement while_statement switch_rule")
    def _guarded(self, node: Node, scope: int) -> None:
        """Forget a pattern's variables after their statement, except for `if (!(a instanceof B b))`."""
        condition = node.child_by_field_name("condition")
        if condition and not _PLAIN_PATTERN.fullmatch(self.source, condition.start_byte, condition.end_byte):
            self.visit_all(node.named_children, scope)
        else:
            self.visit_block(node, scope)

    @on("record_pattern")
    def _record_pattern(self, node: Node, scope: int) -> None:
        """Read a pattern such as `Point(int x, int y)`, which reads each of the record's components."""
        named = first_of(node)
        is_bare = named.type == "identifier"
        record = self.named_type(named, scope, self.text(named)) if is_bare else self.visit(named, scope)
        for place, one in enumerate(parts(child_of_type(node, "record_pattern_body")), 1):
            self.suggest(first_of(one), "reads", scope, f"{record}.{component_name(place)}")
            self.visit(one, scope)

    @on("switch_expression")
    def _switch(self, node: Node, scope: int) -> None:
        outer, self._subject = self._subject, self.visit_field(node, "condition", scope)
        if body := node.child_by_field_name("body"):
            self.visit_block(body, scope)
        self._subject = outer

    @on("switch_label")
    def _case(self, node: Node, scope: int) -> None:
        for label in parts(node):
            since, chain = len(self.references), self.visit(label, scope)
            if label.type == "identifier" and (reference := self.reference_to(chain, since)):
                add_mark(reference, CASE, self._subject)

    @on("labeled_statement")
    def _labeled(self, node: Node, scope: int) -> None:
        self.visit_all(parts(node)[1:], scope)

    @on("lambda_expression")
    def _lambda(self, node: Node, scope: int) -> None:
        outer, parameters = self.enter(), node.child_by_field_name("parameters")
        for one in [parameters] if parameters and parameters.type == "identifier" else parts(parameters):
            if one.type == "identifier":
                self.bind(one, one, scope, UNKNOWN, BINDING)
            else:
                self.visit(one, scope)
        self.visit_field(node, "body", scope)
        self.bound = outer

    @on("annotation marker_annotation")
    def _annotation(self, node: Node, scope: int) -> None:
        chain = self.field_text(node, "name")
        if name := node.child_by_field_name("name"):
            self._qualifiers(name, scope)
            self.refer(node, name, "annotates", scope, chain)
        for argument in parts_of(node, "arguments"):
            key = argument.child_by_field_name("key")
            element = f"{chain}.{self.text(key) if key else 'value'}"
            self.suggest(key or first_of(node), "writes", scope, element, NONE, LABEL)
            self.visit(argument.child_by_field_name("value") or argument, scope)

    @on("type_identifier scoped_type_identifier")
    def _type_name(self, node: Node, scope: int) -> str | None:
        name = "".join(self.text(node).split())
        if node.type == "type_identifier" or not ("<" in name or "@" in name):
            self._qualifiers(node, scope)
            return self.named_type(node, scope, name) if name not in _INFERRED else None
        # The qualifier has type arguments, or an annotation follows it.
        *before, last = parts(node) or [node]
        owner = next(iter(self.visit_all(before, scope)), UNKNOWN).removesuffix(OF_TYPE)
        return self.named_type(last, scope, f"{owner}.{self.text(last)}")

    def _qualifiers(self, node: Node, scope: int) -> None:
        """Record that `Map.Entry` uses `Map` too."""
        while (
            node.named_child_count
            and self.text(node := node.named_children[0]).rpartition(".")[2][:1].isupper()
        ):
            self.suggest(node, "uses_type", scope, "".join(self.text(node).split()))

    @on("generic_type annotated_type catch_type")
    def _composed_type(self, node: Node, scope: int) -> str | None:
        chains = self.visit_all(reversed(parts(node)), scope)
        is_choice = node.type == "catch_type" and len(chains) > 1
        return None if is_choice else next((one for one in reversed(chains) if one != UNKNOWN), None)

    @on("array_type")
    def _array_type(self, node: Node, scope: int) -> str:
        self.visit_field(node, "element", scope)
        return FOREIGN

    @on("cast_expression")
    def _cast(self, node: Node, scope: int) -> str:
        self.visit_field(node, "value", scope)
        return self.visit_field(node, "type", scope)

    @on("field_access")
    def _field_access(self, node: Node, scope: int) -> str:
        owner, name = self.visit_field(node, "object", scope), node.child_by_field_name("field")
        return owner if name and name.type == "this" else self.member(node, owner, name, scope)

    @on("method_invocation")
    def _call(self, node: Node, scope: int) -> str:
        receiver, name = node.child_by_field_name("object"), node.child_by_field_name("name")
        arguments, since = node.child_by_field_name("arguments"), len(self.references)
        if receiver:
            chain = self.member(node, self.visit(receiver, scope), name, scope)
        else:
            chain = self.field_text(node, "name")  # A local does not hide a method.
            self.refer(node, name or node, "calls", scope, chain)
        result = self.call(node, chain, since, "method_call" if receiver else "calls", count(arguments))
        call = self.reference_to(chain, since)
        self.visit_field(node, "type_arguments", scope)
        self.pass_arguments(call, arguments, scope)
        return result

    def pass_arguments(self, call: Reference | None, arguments: Node | None, scope: int) -> None:
        """Read a call's arguments, and note on it those of their types that are evident."""
        types = [type_name(chain) for chain in self.visit_all(parts(arguments), scope)]
        if call and any(types):
            add_mark(call, ARGUMENTS, ",".join(types))

    @on("method_reference")
    def _method_reference(self, node: Node, scope: int) -> None:
        first, *_, last = node.children
        if last.type == "new":
            chain = self.visit_as(first, scope, "references").removesuffix(OF_TYPE)
            self.suggest(last, "instantiates", scope, chain, NONE, CONSTRUCTOR)
        else:
            self.member(node, self.visit(first, scope), last, scope, "method_call")

    @on("object_creation_expression")
    def _new(self, node: Node, scope: int) -> str:
        if first_of(node).is_named:  # As in `outer.new Inner()`.
            self.visit(first_of(node), scope)
        since, chain = len(self.references), self.visit_field(node, "type", scope)
        arguments = node.child_by_field_name("arguments")
        self.call(node, chain, since, "instantiates", count(arguments))
        self.pass_arguments(self.reference_to(chain, since), arguments, scope)
        self._anonymous_class(node, chain.removesuffix(OF_TYPE), scope)
        return chain

    @on("explicit_constructor_invocation")
    def _other_constructor(self, node: Node, scope: int) -> None:
        to_base = self.field_text(node, "constructor") == "super"
        self.visit_field(node, "object", scope)
        arguments, since = node.child_by_field_name("arguments"), len(self.references)
        self.delegate(node, to_base, None, scope)
        if call := next(iter(self.references[since:]), None):
            call.arguments, call.marks = count(arguments), CONSTRUCTOR
        self.pass_arguments(call, arguments, scope)

    def _anonymous_class(self, node: Node, base: str, scope: int) -> None:
        if body := child_of_type(node, "class_body"):
            index = self.declare_hidden(body, "class", base.rpartition(".")[2], scope)
            self.refer(node, first_of(body), "extends", index, base)
            outer = self.enter_class()
            self.visit_all(parts(body), index)
            self.bound = outer
