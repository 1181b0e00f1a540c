"""The types that PHPDoc comments give to variables, parameters and results."""

import re
from collections.abc import Iterable, Iterator

from codetray.graph.facts import INSTANCE, NOTHING, SELF, UNKNOWN
from codetray.languages.php.names import PhpNamespace, chain_of

RESULT = "<result>"

_TAG = re.compile(
    r"@(var|param|return)[ \t]+([\w\\|?$]+(?:<[^\n]{0,200}?>(?=[\s|])[\w\\|]*)?)(?=\s|\*/)(?:[ \t]+(\$\w+))?"
)
_METHOD_TAG = re.compile(r"@(?:dataProvider|depends)[ \t]+(\w+)(?![\w:\\])")
_TYPE_ARGUMENTS = re.compile(r"<.*>")
_WITHOUT_MEMBERS = re.compile(r"null|void|never|false|true|bool(ean)?|int(eger)?|float|string|array|list")


def documented_types(comment: str, namespace: PhpNamespace) -> dict[str, str]:
    """Return the chain of each `$variable` in a comment, of `RESULT`, and of "" for a nameless `@var`."""
    return {
        RESULT if tag == "return" else name: one_of(
            _chain(one.lstrip("?"), namespace) for one in _TYPE_ARGUMENTS.sub("", written).split("|")
        )
        for tag, written, name in _TAG.findall(comment)
    }


def documented_methods(comment: str) -> Iterator[tuple[int, str]]:
    """Yield each method that a comment tells PHPUnit to run, after the number of lines above it."""
    for row, line in enumerate(comment.split("\n")):
        yield from ((row, name) for name in _METHOD_TAG.findall(line))


def one_of(chains: Iterable[str]) -> str:
    """Return the chain of a value that is any of these. Only objects have members, so only they count."""
    objects = set(chains) - {NOTHING}
    return UNKNOWN if len(objects) > 1 else next(iter(objects), NOTHING)


def keyword_type(written: str) -> str | None:
    """Return the chain of a type that the language names, or None for a class."""
    word = written.lower()
    if word in ("self", "static", "$this"):
        return SELF
    if word in ("mixed", "object", "callable", "iterable", "parent", ""):
        return UNKNOWN
    return NOTHING if _WITHOUT_MEMBERS.fullmatch(word) else None


def _chain(written: str, namespace: PhpNamespace) -> str:
    return keyword_type(written) or f"{chain_of(namespace.full_name(written), is_sure=False)}.{INSTANCE}"
