"""What a `symbol` argument names: a definition, a file, a folder or a library."""

import posixpath
import re
import unicodedata
from collections.abc import Sequence
from itertools import islice

from codetray.analysis.definitions import outline, rank_among_namesakes
from codetray.analysis.filters import relative_path
from codetray.analysis.snapshot import Snapshot
from codetray.analysis.source_text import first_line
from codetray.analysis.symbols import short_name, uri_of
from codetray.contract.errors import Code, CodetrayError, invalid
from codetray.contract.phrases import count
from codetray.graph.facts import MINOR_KINDS
from codetray.graph.files import Subtree
from codetray.graph.libraries import Library, is_used
from codetray.graph.monikers import from_uri
from codetray.graph.units import Definition, Package
from codetray.graph.usages import UseTarget
from codetray.languages.registry import FOLDER_STEMS

_MAX_CHOICES = 30
_NAMES_TRIED = 8
_MAX_SUGGESTIONS = 3
_PLACE = re.compile(r"(?P<path>.+?):(?P<line>[0-9]{1,9})(?:[:-][0-9]+)?")


class AmbiguousError(CodetrayError):
    """Several definitions have the name that was typed. `namesakes` has them all, the likeliest first."""

    def __init__(self, message: str, choices: list[str], namesakes: list[Definition]) -> None:
        super().__init__(Code.AMBIGUOUS, message, choices=choices)
        self.namesakes = namesakes


def resolve_target(snapshot: Snapshot, typed: str) -> Sequence[UseTarget]:
    """Return the one thing that a `symbol` argument names, or raise an error that helps to name it.

    It is a list, with the main item first, because one thing may be declared more than once.
    """
    spellings = dict.fromkeys([typed, *(unicodedata.normalize(form, typed) for form in ("NFC", "NFD"))])
    for spelling in spellings:
        if found := _in_repository(snapshot, spelling):
            return found
    if not from_uri(typed) and is_used(snapshot.graph, library := Library(typed.strip().removesuffix("()"))):
        return [library]
    if attributes := snapshot.definitions.attributes(typed.strip()):
        return _one_thing(typed, attributes)
    raise _not_found(snapshot, typed)


def _in_repository(snapshot: Snapshot, typed: str) -> Sequence[UseTarget]:
    if (place := _PLACE.fullmatch(typed.strip())) and (
        found := _at(snapshot, place["path"], int(place["line"]))
    ):
        return found
    path = relative_path(snapshot.root, typed)
    folder = Subtree(path)
    folders = [folder] * any(map(folder.holds, snapshot.stored.by_path))
    if folders and "/" in typed:
        return folders
    found = snapshot.definitions.exactly(path if path in snapshot.stored.by_path else typed)
    # A package's own file stands for its folder, and what is imported from the rest of the folder counts too.
    if folders and all(one.name in FOLDER_STEMS and folder.holds(one.unit.path) for one in found):
        return [*_one_thing(typed, found), *folders]
    return _one_thing(typed, found) or _importable(snapshot, typed)


def _importable(snapshot: Snapshot, typed: str) -> Sequence[UseTarget]:
    """Return the module that is imported by a name, or the folders that hold the package of that name."""
    found = snapshot.definitions.importable(typed)
    paths = (path for one in found if isinstance(one, Package) for path in one.paths)
    folders = dict.fromkeys(Subtree(posixpath.dirname(path)) for path in paths if "/" in path)
    return _one_thing(typed, [one for one in found if isinstance(one, Definition)]) or list(folders)


def _at(snapshot: Snapshot, typed: str, line: int) -> list[Definition]:
    """Return the definition that is named on a line, or else the innermost whose comment or body has it."""
    path = relative_path(snapshot.root, typed)
    modules = snapshot.definitions.files_named(path)
    if not modules:
        return []
    unit = _one_thing(typed, modules)[0].unit
    lines = snapshot.lines(unit.path)
    if not 1 <= line <= len(lines):
        raise invalid("symbol", f"{typed} has {count(len(lines), 'line')}, so there is no line {line}.")
    ignored = MINOR_KINDS | unit.resolver.unnamed_kinds
    definitions = [one for one in outline([unit]) if one.symbol.kind not in ignored]
    around = [one for one in definitions if one.symbol.start_line <= line <= one.symbol.end_line]
    below = next((one for one in definitions if one.number and one.symbol.start_line > line), None)
    if below and first_line(below, lines) <= line:
        around.append(below)
    meant = next((one for one in around if one.line == line), around[-1] if around else Definition(unit))
    # A line tells apart even the overloads that share a moniker, and a static member from its namesake.
    place = _identity(meant), unit.resolver.side_of(meant)
    twins = (one for one in definitions if (_identity(one), unit.resolver.side_of(one)) == place)
    return _one_thing(typed, [meant] if unit.resolver.has_overloads else [meant, *twins])


def _one_thing(typed: str, found: list[Definition]) -> list[Definition]:
    """Return every declaration of the thing that was found, or raise an error if there are several."""
    found = sorted(found, key=rank_among_namesakes)
    things = {_identity(one): one for one in reversed(found)}
    if len(things) > 1:
        choices = [uri_of(one) for one in reversed(things.values())][:_MAX_CHOICES]
        message = f"{len(things)} definitions are named {typed}. Give a dotted name, a moniker or path:line."
        raise AmbiguousError(message, choices, found)
    return with_declarations(found)


def with_declarations(found: Sequence[Definition]) -> list[Definition]:
    return list(dict.fromkeys(twin for one in found for twin in one.unit.resolver.declarations(one)))


def _identity(definition: Definition) -> object:
    """Return a value that is equal for the definitions of one thing, such as a getter and its setter."""
    main = definition.main_declaration
    return main.moniker if main.unit.resolver.has_overloads else (main.moniker[:-1], main.name)


def _not_found(snapshot: Snapshot, typed: str) -> CodetrayError:
    place = _PLACE.fullmatch(typed.strip())
    path = relative_path(snapshot.root, place["path"] if place else typed)
    if path in snapshot.stored.by_path:
        message = f"{path} is not parsed for definitions. To find its name, use search_code with mode text."
    elif place and not from_uri(typed):
        message = f"No indexed file is named {place['path']} in {snapshot.name}."
    else:
        definitions = snapshot.definitions
        names = islice(definitions.names_like(typed), _NAMES_TRIED)
        close = dict.fromkeys(
            short_name(one) for name in names for one in definitions.named_like(typed, name)
        )
        hint = f" Did you mean {' or '.join(list(close)[:_MAX_SUGGESTIONS])}?" if close else ""
        message = f"No definition is named {typed} in {snapshot.name}.{hint}"
    return invalid("symbol", " ".join([message, *snapshot.notices]))
