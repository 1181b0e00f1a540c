"""Finds the languages' folders, and answers every question that goes by their specs.

Every command imports this module, so it loads the specs and nothing else: no grammar and no resolver.
"""

import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING

import codetray.languages
from codetray.languages.by_lines import CUT_BY_LINES
from codetray.languages.spec import Language

if TYPE_CHECKING:  # The graph brings numpy with it, which is slow to import.
    from codetray.graph.graph import ResolverSpec

_BY_NAME_RESOLVER = "codetray.languages.common.by_name_resolver:ByNameResolver"
# This passes over `env` with its options and variables, and stops before a version such as 3.11.
_SHEBANG = re.compile(r"#! *(?:\S*/)?(?:env +(?:(?:-\S+|\w+=\S*) +)*)?([A-Za-z-]+)")


def _discover() -> Iterator[Language]:
    """Yield the spec of each language that has a folder. A frozen build lists its packages the same way."""
    for folder in pkgutil.iter_modules(codetray.languages.__path__):
        if folder.ispkg and folder.name != "common":
            yield import_module(f"codetray.languages.{folder.name}").LANGUAGE


# A folder takes the place of a row of the same name.
BY_NAME = {language.name: language for language in (*CUT_BY_LINES, *_discover())}
LANGUAGES = tuple(BY_NAME.values())
LINKINGS = {language.name: language.linking for language in LANGUAGES if language.linking}
FOLDER_STEMS = tuple(sorted({linking.folder_stem for linking in LINKINGS.values()} - {""}))


def _by_word(words_of: Callable[[Language], str]) -> dict[str, str]:
    return {word: language.name for language in LANGUAGES for word in words_of(language).split()}


_BY_EXTENSION = _by_word(lambda language: language.extensions)
_BY_ALIAS = _by_word(lambda language: language.aliases)
_BY_FILE_NAME = _by_word(lambda language: language.file_names)
_BY_INTERPRETER = _by_word(lambda language: language.interpreters)
_BY_OPENING = _by_word(lambda language: language.opening)
_SCRIPT_LANGUAGES = frozenset({*_BY_INTERPRETER.values(), *_BY_OPENING.values()})
# For each shared extension, the languages that claim some of its files, each with the text that it goes by.
_CLAIMS = {
    extension: {
        one.name: one.shared_extensions[extension] for one in LANGUAGES if extension in one.shared_extensions
    }
    for language in LANGUAGES
    for extension in language.shared_extensions
}
_LAYOUT_ENDINGS = tuple({ending for one in LINKINGS.values() for ending in one.layout_files.split()})


def language_of(path: str, text: str) -> str:
    """Return the language of the file at a posix `path`, or "text" when nothing gives it away."""
    file_name, stem, extension = _split(path)
    if file_name in _BY_FILE_NAME:
        return _BY_FILE_NAME[file_name]
    for language, pattern in _CLAIMS.get(extension, {}).items():
        if re.search(pattern, text):
            return language
    if extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    if (shebang := _SHEBANG.match(text[:200])) and shebang[1].lower() in _BY_INTERPRETER:
        return _BY_INTERPRETER[shebang[1].lower()]
    if extension != "lock" and stem in _BY_FILE_NAME:  # Dockerfile.dev counts, but Gemfile.lock does not.
        return _BY_FILE_NAME[stem]
    return next((language for opening, language in _BY_OPENING.items() if text.startswith(opening)), "text")


def possible_languages(path: str) -> frozenset[str]:
    """Return every language that `language_of` can give for this path, whatever the text is."""
    file_name, _, extension = _split(path)
    if file_name in _BY_FILE_NAME:
        return frozenset({_BY_FILE_NAME[file_name]})
    by_path = frozenset({language_of(path, ""), *_CLAIMS.get(extension, ())})
    return by_path if extension in _BY_EXTENSION else by_path | _SCRIPT_LANGUAGES


def raised_versions(languages: Iterable[str]) -> list[str]:
    """Return as "name.version" the versions that decide how these languages are extracted, in order.

    Those of the languages that they build on count too. Version 0 is left out, so that the keys and stamps
    of a language stay the same until its version is first raised.
    """
    specs = {spec for language in languages for spec in spec_of(language).with_bases()}
    return sorted(f"{spec.name}.{spec.version}" for spec in specs if spec.version)


def languages_named(name: str) -> frozenset[str]:
    """Return the languages that a user means by a name, an alias or an extension, which may be none."""
    word = name.strip().lower().removeprefix(".")
    found = word if word in BY_NAME else _BY_ALIAS.get(word) or _BY_EXTENSION.get(word)
    named = (language.name for language in LANGUAGES if found in (language.name, language.dialect_of))
    return frozenset({*named, *_CLAIMS.get(word, ())})


def language_names() -> list[str]:
    """Return every name that `language_of` can give, in alphabetical order."""
    return sorted(BY_NAME)


def spec_of(language: str) -> Language:
    """Return a language's spec. A name that only an index still knows counts as plain text."""
    return BY_NAME.get(language) or BY_NAME["text"]


def is_code(language: str) -> bool:
    """Return whether a language is known and is neither prose, data nor translations."""
    return spec_of(language).is_code


def is_layout_file(path: str) -> bool:
    """Return whether a resolver may read this file to learn where modules are."""
    return path.endswith(_LAYOUT_ENDINGS)


def module_name(path: str, language: str) -> str:
    """Return the name of the module that a file defines, without unpacking its facts."""
    return spec_of(language).module_name(path)


def as_dotted(typed: str) -> str:
    """Return a symbol as a dotted name, if it is typed in a language's own notation."""
    for language in LANGUAGES:
        if language.as_dotted:
            typed = pkgutil.resolve_name(language.as_dotted)(typed)
    return typed


def family_of(language: str) -> str:
    """Return the name of a language's family. One that is in no family is a family of its own."""
    return spec_of(language).family or language


def linked_with(language: str) -> frozenset[str]:
    """Return the languages whose files can import from this one's, or none if it is linked by name."""
    return frozenset(
        name for name in LINKINGS if language in LINKINGS and family_of(name) == family_of(language)
    )


def resolver_of(language: str) -> "ResolverSpec":
    """Return the class that resolves a language's names, and the language's family."""
    spec = spec_of(language)
    resolver = spec.linking.resolver if spec.linking else spec.resolver or _BY_NAME_RESOLVER
    return pkgutil.resolve_name(resolver), family_of(language)


def _split(path: str) -> tuple[str, str, str]:
    """Return a file's name, stem and extension in lower case. A name with no dot has neither."""
    file_name = path.rpartition("/")[2].lower()
    stem, dot, extension = file_name.rpartition(".")
    return file_name, stem, extension if dot else ""
