"""Prints libclang's uses of sampled definitions, as `usage_scores.py` describes.

Usage: PYTHON_WITH_LIBCLANG ask_clang.py FOLDER SEED COUNT

`CFLAGS` has the compiler's flags, with paths from the folder, and `SOURCES` a regular expression for the
paths to compile. A file that misses a header is left out. So is every branch of an `#if` that is not this
system's, and the oracle is silent there.
"""

import json
import os
import random
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path

from clang.cindex import CursorKind, Diagnostic, Index, TranslationUnit


def kinds(names):
    return {getattr(CursorKind, name) for name in names.split()}


DEFINITIONS = kinds("""FUNCTION_DECL VAR_DECL FIELD_DECL STRUCT_DECL UNION_DECL ENUM_DECL ENUM_CONSTANT_DECL
    TYPEDEF_DECL MACRO_DEFINITION CLASS_DECL CLASS_TEMPLATE FUNCTION_TEMPLATE CXX_METHOD TYPE_ALIAS_DECL""")
TYPES = kinds("STRUCT_DECL UNION_DECL ENUM_DECL CLASS_DECL CLASS_TEMPLATE")
USES = kinds("DECL_REF_EXPR MEMBER_REF_EXPR MEMBER_REF TYPE_REF TEMPLATE_REF MACRO_INSTANTIATION")
FUNCTIONS = kinds("FUNCTION_DECL FUNCTION_TEMPLATE CXX_METHOD CONSTRUCTOR DESTRUCTOR CONVERSION_FUNCTION")


class Survey:
    """The definitions and the uses in all the translation units of the current folder."""

    def __init__(self):
        self.definitions = {}
        self.uses = defaultdict(set)
        self.answered = defaultdict(set)
        self._done = set()

    def read(self, unit):
        for top in unit.cursor.get_children():
            place = path_of(top), top.location.offset, top.kind, top.spelling, top.is_definition()
            if place[0] and place not in self._done:
                self._done.add(place)
                self._walk(top)

    def _walk(self, top):
        pending = [(top, False)]
        while pending:
            cursor, is_local = pending.pop()
            try:
                kind = cursor.kind
            except ValueError:  # The bindings lack some kinds of the library's.
                continue
            if kind in DEFINITIONS and not is_local and is_spelled(cursor, cursor.spelling):
                entry = {"path": path_of(cursor), "name": cursor.spelling, "line": cursor.location.line}
                if kind not in TYPES or cursor.is_definition():  # A bare `class Cart;` has no entry.
                    self.definitions.setdefault(identity(cursor), entry)
            elif kind in USES and (target := cursor.referenced) and is_spelled(cursor, target.spelling):
                place = path_of(cursor), cursor.location.line
                self.uses[identity(target)].add(place)
                self.answered[target.spelling].add(place)
            pending += ((child, is_local or kind in FUNCTIONS) for child in cursor.get_children())


def identity(cursor):
    """Return what is equal for the declarations of one thing. A type and a typedef of its name are one."""
    if cursor.kind == CursorKind.TYPEDEF_DECL:
        named = cursor.underlying_typedef_type.get_declaration()
        if named.spelling == cursor.spelling and named != cursor:
            return identity(named)
    if cursor.kind == CursorKind.MACRO_DEFINITION:
        return path_of(cursor), cursor.spelling
    # The symbol of a static thing has its file's name but no folder, and two programs can share a symbol.
    return path_of(cursor.canonical), cursor.get_usr()


def path_of(cursor):
    """Return the path of a cursor's file, or None if that lies outside the folder."""
    return inside(cursor.location.file.name) if cursor.location.file else None


@cache
def inside(name):
    path = Path(name).resolve()
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else None


@cache
def words_by_line(path):
    return [set(re.findall(r"\w+", line)) for line in Path(path).read_text(errors="replace").split("\n")]


def is_spelled(cursor, name):
    """Return whether a name is on a cursor's line. What a macro expands to is located where it is used."""
    return bool(path := path_of(cursor)) and name in words_by_line(path)[cursor.location.line - 1]


def main(folder, seed, count):
    os.chdir(folder)
    # The package has no headers of its own, such as stddef.h.
    built_in = subprocess.check_output(["gcc", "-print-file-name=include"], text=True).strip()
    flags = [*shlex.split(os.environ.get("CFLAGS", "")), "-isystem", built_in, "-ferror-limit=0"]
    survey, index = Survey(), Index.create()
    for path in sorted([*Path().rglob("*.c"), *Path().rglob("*.cc")]):
        if re.search(os.environ.get("SOURCES", ""), path.as_posix()):
            unit = index.parse(path, flags, options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
            if all(one.severity < Diagnostic.Fatal for one in unit.diagnostics):
                survey.read(unit)
    used = [key for key in survey.definitions if survey.uses[key]]
    entries = ((survey.definitions[key], survey.uses[key]) for key in random.Random(seed).sample(used, count))
    answers = [
        {**entry, "uses": sorted(uses), "answered": sorted(survey.answered[entry["name"]])}
        for entry, uses in entries
    ]
    json.dump(answers, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), int(sys.argv[2]), int(sys.argv[3]))
