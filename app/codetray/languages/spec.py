"""What a language's folder declares about it.

Every command imports every spec. So a spec names its grammar and its code as "module:attribute", and they are
imported only when they are needed. Lists are words separated by spaces, which keeps a spec short.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


def word_set(words: str) -> frozenset[str]:
    """Return the words in a list that is separated by spaces."""
    return frozenset(words.split())


def file_stem(path: str) -> str:
    """Return a file's name without its folders and its last extension."""
    name = path.rpartition("/")[2]
    return name.rpartition(".")[0] or name


@dataclass(frozen=True, slots=True, eq=False)
class Linking:
    """How a language's references are followed through imports and types. Close kin share one."""

    extractor: str  # A function from a syntax tree's root and the UTF-8 text to `Facts`.
    resolver: str  # A subclass of `BaseResolver`.
    kinds: str  # The kinds of definition that the extractor gives.
    # Those of its kinds that people ask for by another word, such as {"function": "fn"}.
    kind_synonyms: Mapping[str, str] = field(default_factory=dict)
    layout_files: str = ""  # The endings of the files that tell the resolver where modules are.
    folder_stem: str = ""  # The stem of a file that stands for its folder, such as "index".
    constructor_name: str = ""  # The name of a constructor, if its kind does not say that it is one.
    export_list: str = ""  # The variable that lists what a wildcard import brings in.
    # A file that, at the top of a repository, makes the links of every file depend on all the imports.
    root_package_file: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    """A language's spec. It is cut by lines unless it `is_parsed`, and linked by name with no `linking`."""

    name: str

    # How its files are recognised. The words are in lower case.
    extensions: str = ""
    file_names: str = ""
    interpreters: str = ""  # As a shebang names them, without a version.
    opening: str = ""  # How a file starts that is in this language although its name does not tell.
    # Other languages' extensions, each with a regular expression for the text that makes a file this one's.
    shared_extensions: Mapping[str, str] = field(default_factory=dict)

    # What people call it.
    aliases: str = ""
    dialect_of: str = ""  # A filter for that language covers this one too.
    is_code: bool = True

    # How its files are parsed.
    grammar: str = ""  # A function that returns the tree-sitter grammar.
    reader: str = ""  # In place of a grammar and queries, a function from the UTF-8 text to `Facts`.
    # A function that rewrites the UTF-8 text for the grammar alone, such as to blank out what misleads it.
    # Every byte that it keeps, and every line feed, stays where it was.
    prepare: str = ""
    # With no `linking`, a function from a tree's root, the text and the `Facts` of the queries, which adds to
    # those facts what a query cannot say.
    refine: str = ""
    # A regular expression that ends where a file passes to another language, and so starts a new chunk.
    boundary: str = ""
    # Raise this when its files would be recognised or extracted differently: they are then parsed again.
    # A new language starts at 1. Version 0 stands for what release 0.1.0 stored.
    version: int = 1
    builds_on: "Language | None" = None  # It uses that one's queries or extractor, and so its version too.

    # How its files are linked.
    linking: Linking | None = None
    resolver: str = ""  # With no `linking`, a subclass of `ByNameResolver` that knows more about it.
    family: str = ""  # The group of languages that can use each other's definitions, if it is in one.
    has_one_namespace: bool = False  # A bare call means the file's own function, if there is one.
    file_class_suffix: str = ""  # The rest of its family sees a file as a class: its stem, then this.
    module_name: Callable[[str], str] = file_stem  # The name of the module that a path defines.

    # How people, monikers and rule files name it and its symbols.
    # A function that rewrites its own notation for a symbol as a dotted name, and leaves other text alone.
    as_dotted: str = ""
    tag: str = ""  # What follows `lang:` in its monikers, if that is not its name.
    rule_tables: Mapping[str, str] = field(default_factory=dict)  # The tag that each table selects.
    # The words that rule files have for some of its kinds, such as {"func": "function"}.
    rule_kinds: Mapping[str, str] = field(default_factory=dict)
    kinds: str = ""  # With no `linking`, the kinds of definition that its rule tables offer.

    @property
    def definition_kinds(self) -> frozenset[str]:
        """The kinds of definition that it declares, whether or not it has a `linking`."""
        return word_set(self.linking.kinds if self.linking else self.kinds)

    @property
    def is_parsed(self) -> bool:
        """Whether its files have definitions."""
        return bool(self.grammar or self.reader)

    @property
    def folder(self) -> str:
        """The name of its folder, which must be one that Python can import."""
        return self.name.replace("-", "_")

    def with_bases(self) -> list["Language"]:
        """Return this language and all that it builds on, the nearest first."""
        return [self, *self.builds_on.with_bases()] if self.builds_on else [self]
