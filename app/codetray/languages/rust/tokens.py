"""The names in tokens that do not parse as Rust, such as the body of a `macro_rules!`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from codetray.graph.facts import CALL, FOREIGN, SELF, UNKNOWN
from codetray.languages.common.typed_walker import first_of
from codetray.languages.rust.expressions import RustExpressions, call_kind
from codetray.languages.rust.marks import FIELD, MACRO, TEMPLATE, WORD
from codetray.languages.rust.type_names import MAX_PATH_STEPS
from codetray.languages.spec import word_set

_GROUPS = ("token_tree", "token_repetition")
_NO_USE_FOLLOWS = word_set("fn struct enum trait mod let ' $ #")
_KEYWORDS = word_set("dyn else extern in move ref")  # The grammar takes them for names here.
_CAPTURED = re.compile(rb"\{\{|\{([A-Z]\w*)(?=[:}])|\b([A-Z]\w*)\$(?=[^{}]*\})")


class RustTokens(RustExpressions):
    """Reads paths, calls and fields from the tokens around each name."""

    def read_tokens(self, tokens: list[Node], scope: int, doubt: str = "") -> None:
        """Refer to the names in some tokens and in the groups among them. `doubt` is a mark for all."""
        groups = [(tokens, "")]
        while groups:
            tokens, literal = groups.pop()
            groups += self._read_group(tokens, scope, doubt, literal)

    def neighbours(self, tokens: list[Node]) -> Iterator[tuple[str, Node, str]]:
        """Yield each token between the texts of those around it. A group's text is its opening bracket."""
        tokens = [one for one in tokens if not one.is_extra]
        texts = ["", *(self.text(first_of(one)) for one in tokens), ""]
        return zip(texts, tokens, texts[2:], strict=False)

    def read_format(self, string: Node, scope: int, doubt: str = "") -> None:
        """Refer to the constants that a format string captures. Its other names are locals."""
        line, position = string.start_point[0] + 1, string.start_byte
        for found in _CAPTURED.finditer(self.source, string.start_byte, string.end_byte):
            if name := found[1] or found[2]:
                line, position = line + self.source.count(b"\n", position, found.start()), found.start()
                self.hint(string, scope, name.decode(), doubt)
                self.facts.tentative[-1].line = line

    def _read_group(
        self, tokens: list[Node], scope: int, doubt: str, literal: str
    ) -> Iterator[tuple[list[Node], str]]:
        """Read one level of tokens, which may be the fields of the struct `literal`.

        Yield the tokens of each inner group, with the struct that it is the body of.
        """
        chain, sure = UNKNOWN, False
        for before, token, after in self.neighbours(tokens):
            kind, text = token.type, "" if token.child_count else self.text(token)
            if kind in _GROUPS:
                opening = self.source[token.start_byte : token.start_byte + 1]
                is_literal = opening == b"{" and before[:1].isupper()
                yield token.children, chain if is_literal else ""
                chain = f"{chain}.{CALL}" if opening == b"(" and before.isidentifier() else UNKNOWN
            elif kind == "identifier" and before not in _NO_USE_FOLLOWS and text not in _KEYWORDS:
                if literal and before in ("{", ",") and after in (":", ",", "}") and text.islower():
                    self.hint(token, scope, f"{literal}.{text}", FIELD, doubt)
                is_joined = before in (".", "::") and bool(chain)
                sure = sure and is_joined and before == "::"
                chain = f"{chain}.{text}" if is_joined else self._start(text, after, doubt)
                if is_joined or text not in self.bound or after in ("::", "!"):
                    self._refer_to(before, token, after, scope, chain, "" if sure else doubt)
            elif kind.endswith("string_literal"):
                self.read_format(token, scope, doubt)
                chain = FOREIGN
            elif text in ("$crate", "crate", "super", "self"):
                sure = text == "$crate" or (before, text) == ("$", "crate")
                is_joined = before == "::" and bool(chain)
                own = text.lstrip("$") if after == "::" else UNKNOWN if doubt else SELF
                chain = f"{chain}.{own}" if is_joined else own
            elif text not in (".", "::"):
                # After other punctuation, `::` starts a path at a crate's name.
                is_start = after == "::" and not token.is_named and text not in (">", ">>")
                chain = "" if is_start else FOREIGN if kind == "primitive_type" else UNKNOWN
            if chain.count(".") > MAX_PATH_STEPS:
                chain = UNKNOWN

    def _start(self, name: str, after: str, doubt: str) -> str:
        """Return the chain of a name that starts one."""
        if name[:1].isupper():
            return UNKNOWN if name == "Self" and doubt == TEMPLATE else self.bound.get(name, name)
        return name if after in ("::", "!") else self.bound.get(name, UNKNOWN if after == "." else name)

    def _refer_to(self, before: str, name: Node, after: str, scope: int, chain: str, doubt: str) -> None:
        is_bare = "." not in chain and chain.islower()
        if chain == UNKNOWN:
            return
        if after in ("(", "!") and doubt != WORD:
            kind = "calls" if after == "!" else "method_call" if before == "." else call_kind(chain)
            self.refer(name, name, kind, scope, chain)
            self.mark(MACRO if after == "!" else "", doubt)
        elif before == ".":
            self.hint(name, scope, chain, "" if after == "::" else FIELD, doubt)
        elif after == "::" and is_bare:
            self.hint_prefix(name, scope, chain, doubt)
        elif not (is_bare and after in (":", "=")):
            self.hint(name, scope, chain, WORD if is_bare else doubt)
