"""The facts of a file: what it defines, imports and refers to. Like all of a parse, they hold no path.

An expression is kept as a chain of steps joined by dots. A step is a name or one of the marks below:
`cart.total()` is the call of `cart.total`, and `x = Cart().items` gives `x` the value `Cart.().items`.
"""

import re
from collections.abc import Iterator

import mmh3
import msgspec
import numpy as np
from isal import isal_zlib
from msgspec import Struct

CALL = "()"  # What calling it gives.
INSTANCE = "{}"  # Something declared to be of this type.
OF_TYPE = f".{INSTANCE}"  # How the chain of such a thing ends.
SELF = "<self>"  # The enclosing type, or the object that a method was called on.
SUPER = "<super>"
UNKNOWN = "<?>"  # Anything that cannot be followed, such as `rows[0]`.
FOREIGN = "<foreign>"  # A value that is surely not of the repository's own types, such as a literal.
NOTHING = "<none>"  # The value of a placeholder, which says nothing of what will take its place.
OBJECT = "<object>"  # The value of a hidden symbol for a literal, whose children are its members.
PART = "<part>"  # The name of a literal's child whose members it has too, as in `A & B`.
BLOCK = "block"  # The kind of a hidden symbol that is only a scope, and adds nothing to a moniker.
GLOBAL_PACKAGE = "<global>"  # The package of a file that declares none.
WILDCARD = "*"
ANY_ROLE = "*"  # What an export asks of a name: the type and the value alike.
MAX_STEPS = 12  # An extractor follows a chain no further back.
MAX_CHAIN_CHARACTERS = 240  # Nor does it add to a longer one.

MODULE = 0  # The index of the file's own symbol, which comes first.
NONE = -1

IMPORT_KINDS = frozenset({"imports_module", "imports_symbol", "reexports"})
CALL_KINDS = frozenset({"calls", "method_call", "instantiates"})
BASE_KINDS = frozenset({"extends", "implements"})
MINOR_KINDS = frozenset({"param", "local", "comment"})
SHAPES = {
    kind: shape
    for shape, kinds in {
        "namespace": "module namespace impl",
        "type": "class struct interface trait enum record type annotation_type delegate message table view",
        "callable": (
            "function async_function fn func method constructor test macro prototype procedure trigger"
        ),
        "annotation": "comment",
    }.items()
    for kind in kinds.split()
}

_WORD = re.compile(r"[\w$-]+")


class Symbol(Struct, array_like=True, omit_defaults=True, gc=False):
    """A definition. Lines count from 1; `start` and `end` are offsets in the UTF-8 text.

    A `hidden` one has no entry of its own, but names are found through it: an attribute set on `self`,
    or the type that an `impl` block or a Go receiver adds to, whose `value` then names the real type.
    """

    kind: str
    name: str
    parent: int
    start_line: int
    end_line: int
    start: int
    end: int
    visibility: str = ""
    value: str = ""  # What a variable holds, an alias stands for, or a callable returns. Empty if unknown.
    parameters: str = ""  # As in its moniker, with the brackets.
    name_line: int = 0  # Where that is not `start_line`.
    hidden: bool = False
    value_scope: int = NONE  # Where the names in `value` are looked up, if not around the symbol itself.
    is_getter: bool = False  # A callable that is read like a variable.
    marks: str = ""  # Whatever else its language's resolver needs to know, as words.

    @property
    def shape(self) -> str:
        return SHAPES.get(self.kind, "value")


class Import(Struct, array_like=True, omit_defaults=True, gc=False):
    """An import, which gives the name `local`, within `scope`, to a module or to one `member` of it.

    `local` is `WILDCARD` for all of its members, and empty when the import gives no name. Without a
    `module`, it exports what `member`, a chain, means in this very file.
    """

    scope: int
    local: str
    module: str  # As written.
    member: str = ""
    exported: bool = False  # Whether other files can import it from this one.
    marks: str = ""
    type_only: bool = False  # Whether only a type checker follows it, so that it never runs.


class Reference(Struct, array_like=True, omit_defaults=True, gc=False):
    """A use of `chain` within the symbol `source`. `line` is that of the name used, the chain's last step."""

    kind: str
    source: int
    chain: str
    line: int
    start_line: int
    end_line: int
    start: int
    end: int
    arguments: int = NONE  # How many a call passes, where that tells overloads apart.
    imported: int = NONE  # For the kinds in `IMPORT_KINDS`, the import that it stands for.
    scope: int = NONE  # Where the chain is looked up, if not in `source`: a decorator's is, outside.
    marks: str = ""

    @property
    def lookup_scope(self) -> int:
        """The index of the symbol in which its chain is looked up."""
        return self.source if self.scope == NONE else self.scope


class Facts(Struct, array_like=True, omit_defaults=True, gc=False):
    """Everything that linking knows about one file.

    Parents come before their children. `packages` are those that the file declares itself to be in.
    A `tentative` reference is a name that may be nothing but a label, such as a keyword argument's. It is
    an outgoing use only if it leads to a definition, and rules never see it.
    """

    symbols: list[Symbol]
    imports: list[Import] = []
    references: list[Reference] = []
    packages: list[str] = []
    tentative: list[Reference] = []

    def pack(self) -> bytes:
        return isal_zlib.compress(msgspec.msgpack.encode(self))

    def defined(self) -> list[str]:
        """Return the names that someone might look for."""
        symbols = self.symbols[1:]
        return list({one.name: None for one in symbols if not one.hidden and one.kind not in MINOR_KINDS})

    def mentions(self) -> bytes:
        """Return the key of every name in here, by which a file is found without unpacking it."""
        keys = np.fromiter(map(mmh3.hash, set(self._names())), np.int32)  # As `name_key` does, but faster.
        return np.sort(keys.astype("<u4")).tobytes()

    def _names(self) -> Iterator[str]:
        yield from (
            symbol.name
            for symbol in self.symbols
            if symbol.kind not in MINOR_KINDS and symbol.value != OBJECT
        )
        yield from ".".join({reference.chain for reference in self.references}).split(".")
        yield from {reference.chain.rpartition(".")[2] for reference in self.tentative}
        yield from ".".join({symbol.value for symbol in self.symbols}).split(".")
        yield from self.packages
        for one in self.imports:
            yield from (one.local, one.member, *module_words(one.module))


class _SymbolsOnly(Struct, array_like=True, gc=False):
    """The start of packed `Facts`. The references after it take far longer to decode."""

    symbols: list[Symbol]


class _ImportsOnly(Struct, array_like=True, gc=False):
    """The start of packed `Facts`, in which the symbols are passed over."""

    symbols: msgspec.Raw
    imports: list[Import] = []


_DECODER = msgspec.msgpack.Decoder(Facts)
_IMPORTS_DECODER = msgspec.msgpack.Decoder(_ImportsOnly)
_SYMBOLS_DECODER = msgspec.msgpack.Decoder(_SymbolsOnly)


def unpack(packed: bytes) -> Facts:
    return _DECODER.decode(isal_zlib.decompress(packed))


def unpack_symbols(packed: bytes) -> list[Symbol]:
    return _SYMBOLS_DECODER.decode(isal_zlib.decompress(packed)).symbols


def unpack_imports(packed: bytes) -> list[Import]:
    return _IMPORTS_DECODER.decode(isal_zlib.decompress(packed)).imports


def module_words(written: str) -> list[str]:
    """Return the words in a module's name as an import writes it.

    A module that is named by dots and slashes alone counts as mentioning a dot.
    """
    return _WORD.findall(written) or ["."]


def name_key(name: str) -> int:
    return mmh3.hash(name.encode(errors="replace"), signed=False)
