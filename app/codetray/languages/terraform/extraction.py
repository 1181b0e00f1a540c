"""The extractor for Terraform. A definition lies in hidden symbols that spell its address, such as `var`."""

from itertools import takewhile

from tree_sitter import Node

from codetray.graph.facts import MODULE, UNKNOWN, Facts, Import
from codetray.languages.common.walker import Walker
from codetray.languages.terraform.marks import ELSEWHERE, INPUTS, OUTPUTS, PASSED_ON

# For each block that defines something: its kind, how its address starts, and how many labels follow.
_BLOCKS = {
    "resource": ("resource", [], 2),
    "data": ("data", ["data"], 2),
    "ephemeral": ("resource", ["ephemeral"], 2),
    "variable": ("variable", ["var"], 1),
    "output": ("output", ["output"], 1),
    "module": ("module", ["module"], 1),
}
# The numbers of steps after which an expression names a definition, if that is not two alone.
_ADDRESS_LENGTHS = {"data": (3,), "ephemeral": (3,), "module": (2, 3), "each": (3,)}
_BUILT_IN = frozenset({"count", "path", "self", "terraform"})
_META_ARGUMENTS = frozenset({"source", "version", "count", "for_each", "providers", "depends_on"})


def extract(root: Node, source: bytes) -> Facts:
    walker = _TerraformWalker(source)
    walker.run(root, MODULE, _HANDLERS)
    return walker.facts


class _TerraformWalker(Walker[int]):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        # The grammar lays `a.b[0].c` out flat. This has the steps so far, by the offset where they end.
        self._steps: dict[int, list[str]] = {}

    def file(self, node: Node, scope: int) -> None:
        for item in _items(node):
            if item.type == "attribute":
                self._set_variables(item, scope)
        self.visit_children(node, scope)

    def block(self, node: Node, scope: int) -> None:
        words = takewhile(lambda one: one.type in ("identifier", "string_lit"), node.named_children)
        keyword, *labels = [self.text(one).strip('"') for one in words] or [""]
        attributes = [one for one in _items(node) if one.type == "attribute"]
        if keyword == "locals":
            for attribute, local in reversed([(one, self._local(one, scope)) for one in attributes]):
                self.visit(attribute, local)
            return
        if keyword == "variables":  # A test sets variables with this block.
            for one in attributes:
                self._set_variables(one, scope)
        kind, start, label_count = _BLOCKS.get(keyword, ("", [], 0))
        if kind and scope == MODULE and len(labels) == label_count and all(labels):
            scope = self._define(node, kind, [*start, *labels], scope)
            for one in attributes if kind == "module" else ():
                self._argument(one, scope)
        self.visit_children(node, scope)

    def variable(self, node: Node, scope: int) -> None:
        self._steps[node.end_byte] = [self.text(node)]

    def attribute_access(self, node: Node, scope: int) -> None:
        before = self._steps.pop(node.start_byte, [UNKNOWN])
        steps = [*before, self.text(node).lstrip(".").strip()]
        if before[-1] == OUTPUTS:
            self.refer(node, node, "reads", scope, f"{UNKNOWN}.{OUTPUTS}.{steps[-1]}")
        elif len(steps) in _ADDRESS_LENGTHS.get(steps[0], (2,)) and steps[0] not in _BUILT_IN:
            self.refer(node, node, "reads", scope, ".".join(steps))
        self._steps[node.end_byte] = steps[:3] + steps[3:][-1:]  # The steps between name no definition.

    def index(self, node: Node, scope: int) -> None:
        """Pass over `[0]` or `[*]`: every instance of a resource or a module has the same address."""
        if steps := self._steps.pop(node.start_byte, None):
            after = node.children[0].named_children if node.type == "splat" else ()
            self._steps[after[0].start_byte if after else node.end_byte] = steps
        self.visit_children(node, scope)

    def element(self, node: Node, scope: int) -> None:
        """Record a key within the call of a module, where it is often the name of an inner variable."""
        if scope != MODULE and self.symbols[scope].kind == "module":
            key = node.children[0]
            self.refer(key, key, "writes", scope, f"{UNKNOWN}." + self.text(key).strip('"'))
            self.facts.references[-1].marks = PASSED_ON
            self.facts.tentative.append(self.facts.references.pop())
        self.visit_children(node, scope)

    def comment(self, node: Node, scope: int) -> None:
        self.define_comment(node, scope)

    def _define(self, node: Node, kind: str, address: list[str], scope: int) -> int:
        for owner in address[:-1]:
            scope = self.define(node, "type", owner, scope)
            self.symbols[scope].hidden = True
        return self.define(node, kind, address[-1], scope, "public")

    def _local(self, attribute: Node, scope: int) -> int:
        return self._define(attribute, "constant", ["local", self.text(attribute.children[0])], scope)

    def _argument(self, attribute: Node, call: int) -> None:
        """Record where a called module is, or which of its variables is set."""
        key, value = attribute.children[0], attribute.children[-1]
        name = self.text(key)
        if name == "source":
            self.bring_in(attribute, value, "imports_module", Import(call, "", self.text(value).strip('"')))
        elif name not in _META_ARGUMENTS:
            self.refer(key, key, "writes", call, f"module.{self.symbols[call].name}.{INPUTS}.{name}")

    def _set_variables(self, attribute: Node, scope: int) -> None:
        """Record the variable that an attribute sets, or all those in Terragrunt's `inputs`."""
        keys, value = [attribute.children[0]], attribute.children[-1]
        if self.text(keys[0]) == "inputs":
            while value.type != "object" and value.named_child_count == 1:
                value = value.named_children[0]
            keys += [one.children[0] for one in value.named_children if one.type == "object_elem"]
        for key in keys:
            self.refer(key, key, "writes", scope, "var." + self.text(key).strip('"'))
            self.facts.references[-1].marks = ELSEWHERE


def _items(node: Node) -> list[Node]:
    """Return the attributes and blocks in a file or a block."""
    return [item for body in node.named_children if body.type == "body" for item in body.named_children]


_HANDLERS = {
    "config_file": _TerraformWalker.file,
    "block": _TerraformWalker.block,
    "variable_expr": _TerraformWalker.variable,
    "get_attr": _TerraformWalker.attribute_access,
    "index": _TerraformWalker.index,
    "splat": _TerraformWalker.index,
    "object_elem": _TerraformWalker.element,
    "comment": _TerraformWalker.comment,
}
