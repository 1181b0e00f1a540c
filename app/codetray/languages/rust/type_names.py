"""Rust's paths and types."""

from tree_sitter import Node

from codetray.graph.facts import CALL, INSTANCE, UNKNOWN
from codetray.languages.common.typed_walker import TypedWalker, on, parts, parts_of
from codetray.languages.rust.marks import PREFIX
from codetray.languages.spec import word_set

PATHS = ("scoped_identifier", "scoped_type_identifier")
GENERICS = ("generic_type", "generic_type_with_turbofish")
MAX_PATH_STEPS = 16

# Methods are called through these as if they were not there.
_POINTERS = word_set("Arc Box Cow MutexGuard Pin Rc Ref RefMut")
# These have only their own methods, whatever they hold.
_CONTAINERS = word_set(
    "BTreeMap BTreeSet Cell HashMap HashSet Mutex Option RefCell Result RwLock Vec VecDeque"
)
_NEVER_DEFINED = word_set("crate self super std core")


class RustTypeNames(TypedWalker):
    """The handlers for Rust's paths and types."""

    literals = """string_literal raw_string_literal char_literal integer_literal float_literal boolean_literal
        primitive_type lifetime label line_comment block_comment inner_attribute_item"""

    def mark(self, *marks: str) -> None:
        """Mark the last reference."""
        self.references[-1].marks = " ".join(filter(None, marks))

    def hint(self, name: Node, scope: int, chain: str, *marks: str) -> None:
        """Add a tentative reference."""
        self.suggest(name, "reads", scope, chain, marks=" ".join(filter(None, marks)))

    def hint_prefix(self, name: Node, scope: int, chain: str, *marks: str) -> None:
        """Refer to a step of a path that goes on."""
        if chain.partition(".")[0] not in ("std", "core") and self.text(name) not in _NEVER_DEFINED:
            self.hint(name, scope, chain, PREFIX, *marks)

    def path(self, node: Node | None, scope: int, *, goes_on: bool = False) -> str:
        """Return the chain of `a::b::C`, and refer to all in it but its last name."""
        names = []
        while node is not None and node.type in (*PATHS, *GENERICS):
            if node.type in PATHS and (name := node.child_by_field_name("name")):
                names.append(name)
            self.visit_field(node, "type_arguments", scope)
            node = node.child_by_field_name("path" if node.type in PATHS else "type")
        chain = ""
        if node is not None and node.child_count:
            chain = self.visit(node, scope) if node.type == "bracketed_type" else UNKNOWN
        elif node is not None and self.text(node)[:1].isupper() and self.text(node) in self.bound:
            chain = self.bound[self.text(node)]  # A type parameter hides a type, but a local hides no module.
        elif node is not None:
            names.append(node)
        for name in reversed(names[:MAX_PATH_STEPS]):
            chain = f"{chain}.{self.text(name)}" if chain else self.text(name)
            if name != names[0] or (goes_on and self.text(name)[:1].islower()):
                self.hint_prefix(name, scope, chain)
        return chain or UNKNOWN

    def held_by(self, node: Node | None, scope: int, kind: str = "uses_type") -> str:
        """Read a declared type, and return the chain of what has that type.

        A foreign wrapper such as `Lazy<Cart>` may pass calls on to what it holds. Calling a type gives that
        type if it is ours, and anything if it is foreign, which is just what is needed.
        """
        chain = self.visit_as(node, scope, kind)
        *_, name, last = ["", *chain.split(".")]
        may_wrap = node and last == INSTANCE and name not in _CONTAINERS and f"{name}<" in self.text(node)
        return f"{chain}.{CALL}" if may_wrap else chain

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
        name, since = node.child_by_field_name("type"), len(self.references)
        chain = self.named_type(node, scope, self.path(name, scope))
        if name and (reference := self.reference_to(chain, since)):
            reference.line = name.end_point[0] + 1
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
