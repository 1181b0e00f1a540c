"""The message of a violation: the rule's own message, and then what violates it."""

import re

from codetray.contract.rules import Location, Violation
from codetray.graph.monikers import SCHEME, Moniker, as_uri
from codetray.graph.units import Definition
from codetray.rules.evaluation.attributes import MONIKER_ATTRIBUTES
from codetray.rules.evaluation.blame import Blame
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.files.rulebook import Rule
from codetray.rules.language.errors import quoted

_PLACEHOLDER = re.compile(r"\{([a-z.]+)\}")
_WORD_START = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def violation(rule: Rule, subject: Definition | ReferenceSubject, found: Blame) -> Violation:
    if isinstance(subject, ReferenceSubject):
        span, values = subject.reference, _reference_placeholders(subject, found)
        lines = span.start_line, span.end_line
        what = f"{span.kind} `{_short(values['target.moniker'])}`"
        what += f" (defined as `{_short(found.actual)}`)" if found.is_linked else ""
    else:
        values = _definition_placeholders(rule, subject, found)
        lines = subject.symbol.start_line, subject.symbol.end_line
        what = f"{values['kind']} `{values['name']}`"
    own = _PLACEHOLDER.sub(lambda name: values.get(name[1], name[0]), rule.message or "")
    # Which of a boundary's many patterns failed last says less than its own message does.
    detail = (
        what if own and isinstance(subject, ReferenceSubject) and not found.cycle else _detail(what, found)
    )
    related = dict.fromkeys(location for locations in found.offenders for location in locations)
    return Violation(
        rule_id=rule.id,
        severity=rule.severity,
        file_path=subject.unit.path,
        line=lines[0] or None,
        end_line=lines[1] or None,
        message=f"{own} — {detail}" if own else detail,
        rationale=rule.rationale,
        related=(*related, *(Location(path, path, None) for path in found.cycle[1:-1])),
    )


def _detail(what: str, found: Blame) -> str:
    if found.cycle:
        return f"import cycle: {' → '.join(found.cycle)}"
    failure = f"{what} fails {quoted(found.atom)}"
    if found.offenders:
        listed = "; ".join(" and ".join(map(_format_location, locations)) for locations in found.offenders)
        return f"{failure}: {listed}{'; and more' if found.more else ''}"
    actual = _short(found.actual)
    return failure if not actual or f"`{actual}`" in what else f"{failure}: found {' '.join(actual.split())}"


def _format_location(location: Location) -> str:
    return f"`{location.name}` ({location.file_path}{f':{location.line}' if location.line else ''})"


def _short(uri: str) -> str:
    return uri.removeprefix(f"{SCHEME}./")


def _definition_placeholders(rule: Rule, subject: Definition, found: Blame) -> dict[str, str]:
    return {
        **_moniker_placeholders(subject.moniker),
        "name.snake": _WORD_START.sub("_", subject.name).lower(),
        "expr": rule.text,
        **dict.fromkeys(("value", "lines", "count"), found.actual),
        **dict.fromkeys(("expected", "pattern", "limit"), found.expected),
    }


def _reference_placeholders(use: ReferenceSubject, found: Blame) -> dict[str, str]:
    ends = {"source": use.source.moniker, "target": use.written()[0]}
    return {
        **{
            f"{end}.{key}": text
            for end, moniker in ends.items()
            for key, text in _moniker_placeholders(moniker).items()
        },
        "kind": use.reference.kind,
        "atom": found.atom,
        "actual": found.actual,
        "expected": found.expected,
    }


def _moniker_placeholders(moniker: Moniker) -> dict[str, str]:
    return {"moniker": as_uri(moniker)} | {
        key: MONIKER_ATTRIBUTES[key](moniker) for key in ("name", "kind", "shape")
    }
