"""PHP's types and expressions."""

import re
from collections import defaultdict
from collections.abc import Mapping

from tree_sitter import Node

from codetray.graph.facts import INSTANCE, MODULE, NOTHING, SELF, SUPER, UNKNOWN
from codetray.languages.common.typed_walker import child_of_type, on, parts, parts_of
from codetray.languages.php.docblocks import keyword_type, one_of
from codetray.languages.php.marks import CALLABLE, DEFINED, NAMED_ARGUMENT, SEPARATOR, VARIABLE
from codetray.languages.php.strings import PhpStrings

_NAMES = ("name", "qualified_name", "relative_name")
_CONSTRUCTS = frozenset({"isset", "empty", "eval", "die", "exit"})
_TAKES_METHOD = re.compile(r"\b(DataProvider|Depends)\.")  # These are attributes of PHPUnit.
_CALLBACK_FIRST = """array_map call_user_func call_user_func_array function_exists is_callable ob_start
    register_shutdown_function set_error_handler set_exception_handler spl_autoload_register"""
_CALLBACK_SECOND = """array_filter array_reduce array_walk array_walk_recursive preg_replace_callback
    uasort uksort usort add_action add_filter add_shortcode remove_action remove_filter"""
# The functions that take the name of something, each with the argument's position and the kind of use.
_NAME_TAKERS = {
    **dict.fromkeys(_CALLBACK_FIRST.split(), (0, "references")),
    **dict.fromkeys(_CALLBACK_SECOND.split(), (1, "references")),
    **dict.fromkeys(("class_exists", "enum_exists", "interface_exists", "trait_exists"), (0, "uses_type")),
    **dict.fromkeys(("constant", "defined"), (0, "reads")),
}


class PhpExpressions(PhpStrings):
    """The handlers for PHP's types and expressions. Whatever is surely no object has the chain `NOTHING`."""

    literals = """text php_tag text_interpolation string_content nowdoc goto_statement named_label_statement
        declare_directive"""

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.closures: set[str] = set()  # The variables that are defined as functions.
        self.given: dict[str, set[str]] = defaultdict(set)  # What this class assigns to each property.

    def parameter(self, node: Node, scope: int, documented: Mapping[str, str]) -> str:
        """Read a parameter, and return its value."""
        name = self.field_text(node, "name").lstrip("&")
        if node.type != "property_promotion_parameter":  # Its attributes are its property's.
            self.visit_field(node, "attributes", scope)
        value = self.declared_type(node.child_by_field_name("type"), scope, documented.get(name, UNKNOWN))
        self.visit_field(node, "default_value", scope)
        self.bound[name] = NOTHING if node.type == "variadic_parameter" else value
        return value

    def declared_type(self, node: Node | None, scope: int, documented: str) -> str:
        declared = self.visit(node, scope)
        return documented if declared == UNKNOWN else declared

    def arguments(self, node: Node | None, scope: int, constructed: str = "") -> None:
        """Read a call's arguments. A named one of a constructor may set a promoted property."""
        self.visit(node, scope)
        for one in parts(node) if constructed else ():
            if name := one.child_by_field_name("name"):
                self.suggest(name, "writes", scope, f"{constructed}.{self.text(name)}", marks=NAMED_ARGUMENT)

    def enclosing_type(self, scope: int) -> int:
        while scope != MODULE and self.symbols[scope].shape != "type":
            scope = self.symbols[scope].parent
        return scope

    @on("integer float boolean null")
    def _scalar(self, node: Node, scope: int) -> str:
        return NOTHING

    @on("primitive_type bottom_type")
    def _primitive_type(self, node: Node, scope: int) -> str | None:
        return keyword_type(self.text(node))

    @on("named_type")
    def _named_type(self, node: Node, scope: int) -> str:
        return one_of(self.class_of(one, scope) for one in parts(node))

    @on("optional_type union_type intersection_type disjunctive_normal_form_type")
    def _compound_type(self, node: Node, scope: int) -> str:
        return one_of(self.visit_all(parts(node), scope))

    @on("parenthesized_expression clone_expression error_suppression_expression")
    def _wrapper(self, node: Node, scope: int) -> str:
        return next(iter(self.visit_all(parts(node), scope)), UNKNOWN)

    @on("throw_expression")
    def _throw(self, node: Node, scope: int) -> str:
        self.visit_all(parts(node), scope)
        return NOTHING

    @on("argument")
    def _argument(self, node: Node, scope: int) -> None:
        self.visit_all(parts(node)[-1:], scope)

    @on("name qualified_name relative_name")
    def _constant(self, node: Node, scope: int) -> str:
        written = self.text(node)
        if not written or (written.startswith("__") and written.endswith("__")):
            return SELF if written == "__CLASS__" else NOTHING
        self.refer(node, node, "reads", scope, chain := self.namespace.chain(written))
        return chain

    @on("variable_name")
    def _variable(self, node: Node, scope: int) -> str:
        name = self.text(node)
        if name in self.closures:
            self.suggest(node, "references", scope, f"{UNKNOWN}.{name[1:]}", marks=VARIABLE)
        return self.bound.get(name) or (SELF if name == "$this" else UNKNOWN)

    @on("dynamic_variable_name")
    def _dynamic_variable(self, node: Node, scope: int) -> None:
        self.visit_all([one for one in parts(node) if one.type != "name"], scope)

    @on("relative_scope")
    def _relative_scope(self, node: Node, scope: int) -> str:
        return SUPER if self.text(node).lower() == "parent" else SELF

    @on("member_access_expression nullsafe_member_access_expression")
    def _property_access(self, node: Node, scope: int) -> str:
        owner = self.visit_field(node, "object", scope)
        return self._named_member(node, owner, node.child_by_field_name("name"), scope)

    @on("scoped_property_access_expression")
    def _static_property(self, node: Node, scope: int) -> str:
        owner = self.class_of(node.child_by_field_name("scope"), scope)
        name = next(iter(parts_of(node, "name")), None)
        return self._named_member(node, owner, name, scope)

    @on("class_constant_access_expression")
    def _class_constant(self, node: Node, scope: int) -> str:
        first, name = [*parts(node), None, None][:2]
        owner = self.class_of(first, scope)
        is_class = name is not None and self.text(name).lower() == "class"
        return owner if is_class else self._named_member(node, owner, name, scope)

    def _named_member(self, node: Node, owner: str, name: Node | None, scope: int) -> str:
        if name is None or name.is_missing:
            return UNKNOWN
        if name.type == "name" and not name.named_child_count:
            return self.member(node, owner, name, scope)
        self.visit_all(parts(name) if name.type == "name" else [name], scope)
        return UNKNOWN

    @on("member_call_expression nullsafe_member_call_expression scoped_call_expression")
    def _method_call(self, node: Node, scope: int) -> str:
        if node.type == "scoped_call_expression":
            owner = self.class_of(node.child_by_field_name("scope"), scope)
        else:
            owner = self.visit_field(node, "object", scope)
        since = len(self.references)
        chain = self._named_member(node, owner, node.child_by_field_name("name"), scope)
        result = self._called(node, chain, since, "method_call")
        is_construction = chain.endswith(".__construct")
        self.arguments(node.child_by_field_name("arguments"), scope, owner if is_construction else "")
        return result

    @on("function_call_expression")
    def _function_call(self, node: Node, scope: int) -> str:
        function, arguments = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        name = self.text(function).lstrip(SEPARATOR).lower() if function and function.type in _NAMES else ""
        result, since = UNKNOWN, len(self.references)
        if name and name not in _CONSTRUCTS:
            result = self._called(node, self.visit(function, scope), since, "calls")
        elif function and function.type == "variable_name" and self.text(function) not in self.bound:
            # Another file may have given it a closure.
            self.suggest(function, "calls", scope, f"{UNKNOWN}.{self.text(function)[1:]}", marks=VARIABLE)
        elif function and not name and (called := self.visit(function, scope)).endswith(INSTANCE):
            self.suggest(function, "method_call", scope, f"{called}.__invoke")
        values = [value for one in parts(arguments) for value in parts(one)[-1:]]
        self._function_arguments(node, name, values, scope)
        return result

    def _function_arguments(self, call: Node, function: str, values: list[Node], scope: int) -> None:
        taken, kind = _NAME_TAKERS.get(function, (None, ""))
        chain = UNKNOWN
        for position, value in enumerate(values):
            if position == taken:
                self.named_by(value, scope, kind, CALLABLE if kind == "references" else "")
            elif (function, position) == ("method_exists", 1):
                self.method_named_by(value, chain, scope)
            elif (function, position) == ("define", 0) and (name := self.literal(value)):
                self._define_constant(call, value, name)
            else:
                chain = self.visit(value, scope)

    def _define_constant(self, call: Node, argument: Node, full_name: str) -> None:
        namespace, _, name = full_name.lstrip(SEPARATOR).rpartition(SEPARATOR)
        constant = self.symbols[self.define(call, "constant", name, MODULE, "public")]
        constant.marks = f"{DEFINED} {namespace}".strip()
        if argument.start_point[0] != call.start_point[0]:
            constant.name_line = argument.start_point[0] + 1

    def _called(self, node: Node, chain: str, since: int, kind: str) -> str:
        """Turn the reference to `chain` into a call, unless it is `name(...)`, which only makes a closure."""
        if not any(one.type == "variadic_placeholder" for one in parts_of(node, "arguments")):
            return self.call(node, chain, since, kind)
        if reference := self.reference_to(chain, since):
            reference.kind, reference.marks = "references", CALLABLE
        return UNKNOWN

    @on("object_creation_expression")
    def _new(self, node: Node, scope: int) -> str:
        since, made = len(self.references), next(iter(parts(node)), None)
        chain, own = self.class_of(made, scope), self.symbols[self.enclosing_type(scope)]
        if made and made.type == "name" and chain == SELF and own.kind == "class" and not own.hidden:
            self.refer(node, made, "instantiates", scope, own.name)
        elif made and made.type in _NAMES:
            self.call(node, chain, since, "instantiates")
        else:
            # A variable may hold the name of any subclass.
            chain = chain if chain.endswith(INSTANCE) else UNKNOWN
        self.arguments(child_of_type(node, "arguments"), scope, chain if chain != UNKNOWN else "")
        return chain

    @on("attribute")
    def _attribute(self, node: Node, scope: int) -> None:
        chain = self.class_of(next(iter(parts(node)), None), scope, "annotates")
        if _TAKES_METHOD.search(chain):
            for one in parts_of(node, "parameters"):
                self.method_named_by((parts(one) or [one])[-1], SELF, scope)
        else:
            self.arguments(node.child_by_field_name("parameters"), scope, chain)

    @on("assignment_expression reference_assignment_expression augmented_assignment_expression")
    def _assignment(self, node: Node, scope: int) -> str:
        left, documented = node.child_by_field_name("left"), self.documented(node)
        written = self.text(left) if left else ""
        value = self.visit_field(node, "right", scope)
        if node.type == "augmented_assignment_expression":
            is_default = self.field_text(node, "operator") == "??="
            value = one_of((self.bound.get(written, UNKNOWN), value)) if is_default else NOTHING
        value = documented.get(written) or documented.get("") or value
        self.write(left, scope, value)
        if written.startswith("$this->"):
            self.given[written.removeprefix("$this->")].add(value)
        return value

    @on("update_expression")
    def _update(self, node: Node, scope: int) -> str:
        self.write(node.child_by_field_name("argument"), scope, NOTHING)
        return NOTHING

    @on("anonymous_function arrow_function")
    def closure(self, node: Node, scope: int) -> None:
        """Read a closure, which shares the scope of its function but not all of its variables."""
        captured = parts(child_of_type(node, "anonymous_function_use_clause"))
        for one in captured:
            if one.type == "by_ref":
                self.write(one, scope)
        variables = {self.text(one).lstrip("& "): self.visit(one, scope) for one in captured}
        with self.function_body(self.bound.copy() if node.type == "arrow_function" else variables):
            self.visit_field(node, "attributes", scope)
            for one in parts_of(node, "parameters"):
                self.parameter(one, scope, self.documented(node))
            self.visit_field(node, "return_type", scope)
            self.visit_field(node, "body", scope)
