"""The reader for SQL. It looks for the heads of definitions, and takes every other name for a use."""

from collections.abc import Iterator
from itertools import pairwise

from codetray.graph.facts import MODULE, Facts
from codetray.languages.common.token_reader import TokenReader
from codetray.languages.spec import word_set
from codetray.languages.sql.clauses import name_at, table_places
from codetray.languages.sql.marks import QUOTED, target_mark
from codetray.languages.sql.tokens import tokens_of

_ROUTINES = {
    "function": "function",
    "aggregate": "function",
    "macro": "function",
    "procedure": "procedure",
    "proc": "procedure",
    "trigger": "trigger",
    "package": "module",
}
_KINDS = _ROUTINES | {one: one for one in ("table", "view", "index", "sequence", "type")}
_KINDS |= {"domain": "type", "schema": "namespace"}
_MODIFIERS = word_set(
    """or replace alter temp temporary global local private unlogged foreign external virtual transient secure
    dynamic materialized recursive no force noforce editionable noneditionable editioning unique clustered
    nonclustered columnstore bitmap fulltext spatial constraint event"""
)
_BEFORE_A_PRIVILEGE = frozenset({"grant", "revoke", "deny", "show", "after", "before", "or", ","})
_CONSTRAINTS = word_set("constraint primary foreign unique check like exclude fulltext spatial partition")
# These follow the first word of `PERIOD FOR`, or of the method of an object type.
_NOT_A_COLUMN_TYPE = word_set("for function procedure member")
# T-SQL needs no semicolon, so one of these ends the statement before it.
_STATEMENTS = frozenset({"create", "alter", "drop", "grant", "insert", "exec", "print"})
# These are never the name of anything, unless they are quoted.
_RESERVED = word_set(
    """add all alter and as asc begin between bigint boolean by case char check column constraint create
    declare default delete desc distinct drop else elsif end exists false for foreign from grant having if in
    inner insert int integer into is join like not null nvarchar on or outer primary procedure references
    return returns select set smallint table then to true union unique update using values varchar varchar2
    when where with"""
)
# After these words, a name before a bracket is not a call, or is one without a bracket.
_USES_AFTER = {
    **dict.fromkeys(("call", "exec", "execute"), "calls"),
    **dict.fromkeys(("on", "exists", "key"), "reads"),
}
_BEFORE_A_VARIABLE = word_set("( , ; declare in out inout add column")
_MAX_HEAD_TOKENS = 20
_MAX_NAME_PARTS = 4


def read(source: bytes) -> Facts:
    return _SqlReader(source).read()


class _SqlReader(TokenReader):
    def __init__(self, source: bytes) -> None:
        super().__init__(source, tokens_of(source))
        # Each keyword or mark in lower case. Looking just beyond either end finds nothing.
        self._words = [one.text.lower() if one.kind in ("name", "mark") else "" for one in self.tokens]
        self._words += [""] * (2 * _MAX_HEAD_TOKENS)
        self._source = source
        self._tables = dict(table_places(self._words))

    def read_definitions(self) -> None:
        index, words = 0, self._words
        while index < len(self.tokens):
            if words[index] == "create" and (keyword := self._keyword_after(index)):
                index = self._create(index, keyword)
            elif words[index] == "alter" and words[index + 1] == "table":
                index = self._alter_table(index)
            elif words[index] == "alter" and self._is_redefinition(index + 1):
                index = self._create(index, index + 1)
            elif self.tokens[index].kind == "template" and self.tokens[index].text == "macro":
                index = self._macro(index)
            index += 1

    def use_at(self, index: int) -> str:
        words = self._words
        if words[index] in _RESERVED and "." not in (words[index - 1], words[index + 1]):
            return ""
        if words[index] == "key" and words[index - 1] in ("primary", "foreign", "unique", "duplicate"):
            return ""
        if words[index] == "function" and words[index - 1] == "execute":
            return ""
        return self._use_and_kind(index)[0]

    def marks_at(self, index: int) -> str:
        if not (kind := self._use_and_kind(index)[1]):
            return ""
        parts = (*filter(self._is_name, range(self._first_part(index), index, 2)), index)
        return target_mark(kind, [self._words[one] or self.tokens[one].text for one in parts])

    def define(
        self, kind: str, name: int, span: tuple[int, int], parent: int, *, hidden: bool = False
    ) -> int:
        index = super().define(kind, name, span, parent, hidden=hidden)
        if index != parent and self.at(name).kind == "quoted_name":
            self.facts.symbols[index].marks = QUOTED
        return index

    def used_name(self, index: int) -> str:
        return self.tokens[index].text.lower()

    def _use_and_kind(self, index: int) -> tuple[str, str]:
        """Return the kind of use that a name is, and the kind of thing that it names if its place tells."""
        words, first = self._words, self._first_part(index)
        if words[index + 1] == ".":
            return "reads", ""
        has_arguments, before = words[index + 1] == "(", words[first - 1]
        if first in self._tables and not (has_arguments and before in ("from", "join", ",")):
            return self._tables[first], "table"
        use = _USES_AFTER.get(before, "calls" if has_arguments else "reads")
        if first < index and not has_arguments and self._is_type(first):
            return "uses_type", "type"
        return use, "" if use != "calls" else "procedure" if before in _USES_AFTER else "function"

    def _first_part(self, index: int) -> int:
        """Return where the qualified name starts that ends with a token."""
        first = index
        while self._words[first - 1] == "." and index - first < 2 * _MAX_NAME_PARTS:
            first -= 2
        return first

    def _is_type(self, index: int) -> bool:
        """Return whether a name follows a cast, `RETURNS`, or the name of a column or a variable."""
        words = self._words
        if words[index - 1] in ("returns", "setof") or self._source.endswith(b"::", 0, self.at(index).start):
            return True
        is_statement = words[index - 1] in _USES_AFTER or words[index - 1] == "perform"
        return self._is_name(index - 1) and words[index - 2] in _BEFORE_A_VARIABLE and not is_statement

    def _keyword_after(self, create: int) -> int | None:
        """Return the token that says what a CREATE defines, if that is of interest."""
        words, has_clauses = self._words, False
        for index in range(create + 1, create + _MAX_HEAD_TOKENS):
            if words[index] in _KINDS:
                return None if words[create - 1] in _BEFORE_A_PRIVILEGE else index
            has_clauses |= words[index] in ("definer", "algorithm", "sql")
            if words[index] == ";" or not (has_clauses or words[index] in _MODIFIERS):
                break
        return None

    def _is_redefinition(self, keyword: int) -> bool:
        """Return whether an ALTER gives a whole new body, as it does in T-SQL."""
        is_of_code = self._words[keyword] in ("proc", "procedure", "function", "view")
        if not is_of_code or not (parts := self._qualified_name(keyword + 1)):
            return False
        after = parts[-1] + 1 + (self._words[parts[-1] + 1] == "(")
        return self._words[after] in ("as", "with") or self.at(after).text.startswith("@")

    def _create(self, first: int, keyword: int) -> int:
        """Read a CREATE statement, and return its last token."""
        word, words = self._words[keyword], self._words
        has_body = word in ("package", "type") and words[keyword + 1] == "body"
        # A schema may go by the name of its owner.
        is_unnamed = word == "schema" and words[name_at(words, keyword + 1)] == "authorization"
        parts = self._qualified_name((name_at(words, keyword + 1) if is_unnamed else keyword + has_body) + 1)
        self.not_uses.update(range(first, keyword + 1 + has_body))
        if not parts:
            return keyword
        last = self._routine_end(parts[-1]) if word in _ROUTINES or has_body else self._end(parts[-1])
        scope = self._define(_KINDS[word], parts, (first, last))
        if word == "package" or has_body:
            self._package(parts[-1] + 1, last, scope)
        elif word in ("table", "type"):
            opening = parts[-1] + 1
            while words[opening] in ("as", "table", "object") and word == "type":
                opening += 1
            if words[opening] == "(":
                for item in self._items(opening + 1, min(self.end_of(opening), last + 1)):
                    self._column(*item, scope)
        return last

    def _alter_table(self, first: int) -> int:
        """Read the names that an ALTER TABLE adds or changes, and return its last token."""
        if not (parts := self._qualified_name(first + 2)):
            return first
        words, last = self._words, self._end(parts[-1], _STATEMENTS - {"alter", "drop"})
        added: list[tuple[int, int]] = []
        for start, end in self._items(parts[-1] + 1, last + 1):
            if words[start] == "add" and words[start + 1] == "(":
                added += self._items(start + 2, min(self.end_of(start + 1), end))
            elif words[start] == "add":
                added.append((name_at(words, start + 1 + (words[start + 1] == "column")), end))
            elif words[start] == "rename" and words[start + 1] == "to":
                if renamed := self._qualified_name(start + 2):
                    self._define("table", [*parts[:-1], renamed[-1]], (first, last))
            elif words[start] == "rename":
                old = start + 1 + (words[start + 1] == "column")
                added += [(old + 2, end)] * (words[old + 1] == "to")
        if added := [item for item in added if self._member_at(*item)]:
            table = self._define("table", parts, (first, last), hidden=True)
            for item in added:
                self._column(*item, table)
        return last

    def _macro(self, first: int) -> int:
        """Read a macro of dbt, and return its last token."""
        ends = (one for one in range(first + 1, len(self.tokens)) if self.tokens[one].kind == "template")
        last = next(ends, len(self.tokens) - 1)
        if self._is_name(first + 1):
            self.define("macro", first + 1, (first, last), MODULE)
        return last

    def _define(self, kind: str, parts: list[int], span: tuple[int, int], *, hidden: bool = False) -> int:
        scope = MODULE
        for schema in parts[:-1]:
            scope = self.define("namespace", schema, span, scope, hidden=True)
        return self.define(kind, parts[-1], span, scope, hidden=hidden)

    def _column(self, first: int, last: int, table: int) -> None:
        if member := self._member_at(first, last):
            self.define(*member, (first, last), table)

    def _member_at(self, first: int, last: int) -> tuple[str, int] | None:
        """Return the kind and the name of the column or index that an item of a table defines."""
        words = self._words
        key = first + (words[first] in ("unique", "fulltext", "spatial"))
        if words[key] in ("key", "index"):
            if words[key + 2] == "(" and self._is_name(key + 1) and self._is_name(key + 3):
                return "index", key + 1
            if words[key + 1] == "(":
                return None
        is_column = first <= last and self._is_name(first) and words[first] not in _CONSTRAINTS
        return ("column", first) if is_column and words[first + 1] not in _NOT_A_COLUMN_TYPE else None

    def _package(self, first: int, last: int, package: int) -> None:
        """Define the routines in a package, each of which runs up to the next."""
        starts = [one for one in self.level(first, last) if self._words[one] in ("function", "procedure")]
        for start, following in pairwise([*starts, last + 1]):
            if self._is_name(start + 1) and start + 1 < following:
                self.define(self._words[start], start + 1, (start, following - 1), package)

    def _items(self, first: int, stop: int) -> Iterator[tuple[int, int]]:
        """Yield the first and last token of each item in a list."""
        commas = [one for one in self.level(first, stop) if self._words[one] == ","]
        return ((before + 1, after - 1) for before, after in pairwise([first - 1, *commas, stop]))

    def _qualified_name(self, index: int) -> list[int]:
        """Return the parts of a name such as `shop.orders`. A placeholder for the schema is left out."""
        parts = [name_at(self._words, index)]
        while self._words[parts[-1] + 1] == "." and len(parts) < _MAX_NAME_PARTS:
            parts.append(parts[-1] + 2)
        return list(filter(self._is_name, parts)) if self._is_name(parts[-1]) else []

    def _is_name(self, index: int) -> bool:
        return self.at(index).kind.endswith("name") and self._words[index] not in _RESERVED

    def _end(self, index: int, following: frozenset[str] = _STATEMENTS) -> int:
        """Return the last token of a statement that has no statements inside it."""
        for one in self.level(index + 1, len(self.tokens)):
            word = self._words[one]
            if word == ";":
                return one
            is_next = word in following or (word == "alter" and self._words[one + 1] == "table")
            if is_next or self.tokens[one].kind in ("separator", "dollar"):
                return one - 1
        return len(self.tokens) - 1

    def _routine_end(self, index: int) -> int:
        """Return the last token of a routine.

        That is the end of its batch, where the dialect has batches, or else the semicolon after its body.
        """
        words, depth, quote, ending = self._words, 0, "", None
        for one in range(index + 1, len(self.tokens)):
            token, word = self.tokens[one], words[one]
            if token.kind == "dollar" and quote in ("", token.text) and ending is None:
                if quote:
                    return self._end(one)
                quote = token.text
            elif quote:
                continue
            elif token.kind == "separator":
                return one - 1
            elif word == "create" and words[self._keyword_after(one) or one] in _ROUTINES:
                return ending or one - 1
            elif word in ("begin", "case") and words[one - 1] != "end":
                depth += words[one + 1] not in ("tran", "transaction", ";")
            elif word == "end":
                depth -= words[one + 1] not in ("if", "loop", "while", "repeat", "for")
            elif word == ";" and depth <= 0:
                ending = ending or one
        return ending or len(self.tokens) - 1
