"""The message of a violation: the rule's own message, and then what violates it."""

from collections.abc import Iterable, Mapping

from codetray.contract.rule_text import location_text
from codetray.contract.rules import Location, Violation
from codetray.graph.facts import Reference, Symbol
from codetray.graph.monikers import SCHEME, Moniker, as_uri
from codetray.graph.units import Definition, Unit
from codetray.rules.evaluation.attributes import MONIKER_ATTRIBUTES, snake_case, target_paths
from codetray.rules.evaluation.blame import Blame
from codetray.rules.evaluation.context import EvaluationContext
from codetray.rules.evaluation.subjects import ReferenceSubject
from codetray.rules.files.placeholders import PLACEHOLDER
from codetray.rules.files.rulebook import Rule
from codetray.rules.language.errors import quoted


def of_definition(rule: Rule, subject: Definition, found: Blame) -> Violation:
    blamed = found.culprit or subject
    values = _definition_placeholders(rule, blamed, found)
    what = f"{values['kind']} `{values['name']}`"
    if found.culprit:
        detail = _detail(f"{what} of `{subject.name}`", found._replace(offenders=()))
        detail += f". It also fails for {_offenders(found)}" if found.offenders else ""
    else:
        detail = _detail(what, found)
    return violation(rule, blamed.unit, blamed.symbol, values, detail, _related(found))


def of_reference(rule: Rule, use: ReferenceSubject, found: Blame, context: EvaluationContext) -> Violation:
    values = _reference_placeholders(use, found)
    if "{target.path}" in (rule.message or ""):
        values["target.path"] = next(iter(target_paths(context, use)), "")
    shown = values["target.moniker"]
    if "target.path" in found.atom and use.written()[0][0][0] == "external_pkg":
        # An alias such as `@/db` is written like a library, though it leads to a file.
        shown = next(map(as_uri, use.linked(context.graph)), shown) if target_paths(context, use) else shown
    what = f"{use.reference.kind} `{_short(shown)}`"
    what += f" (defined as `{_short(found.actual)}`)" if found.is_linked else ""
    if found.cycle:
        detail = f"import cycle: {' → '.join(found.cycle)}"
    else:  # Which of a boundary's many patterns failed last says less than its own message does.
        detail = what if rule.message else _detail(what, found)
    return violation(rule, use.unit, use.reference, values, detail, _related(found), found.cycle)


def violation(
    rule: Rule,
    unit: Unit,
    span: Symbol | Reference,
    placeholders: Mapping[str, str],
    detail: str,
    related: Iterable[Location],
    cycle: tuple[str, ...] = (),
) -> Violation:
    rule_id = rule.id_in(unit.resolver.tag(unit))
    return Violation(
        rule_id=rule_id,
        severity=rule.severity,
        file_path=unit.path,
        line=span.start_line or None,
        end_line=span.end_line or None,
        message=message(rule, placeholders, detail),
        rationale=rule.rationale,
        related=tuple(related),
        cycle=cycle,
        declared_as=None if rule_id == rule.id else rule.id,
    )


def message(rule: Rule, placeholders: Mapping[str, str], detail: str) -> str:
    own = PLACEHOLDER.sub(lambda name: placeholders.get(name[1], name[0]), rule.message or "")
    return f"{own} — {detail}" if own else detail


def format_location(location: Location) -> str:
    return f"`{location.name}` ({location_text(location.file_path, location.line)})"


def _detail(what: str, found: Blame) -> str:
    failure = f"{what} fails {quoted(found.atom)}"
    if found.reason or found.offenders:
        return f"{failure}: {found.reason or _offenders(found)}"
    actual = _short(found.actual)
    return failure if not actual or f"`{actual}`" in what else f"{failure}: found {' '.join(actual.split())}"


def _offenders(found: Blame) -> str:
    listed = "; ".join(" and ".join(map(format_location, locations)) for locations in found.offenders)
    return f"{listed}; and more" if found.more else listed


def _related(found: Blame) -> Iterable[Location]:
    return dict.fromkeys(location for locations in found.offenders for location in locations)


def _short(uri: str) -> str:
    return uri.removeprefix(f"{SCHEME}./")


def _definition_placeholders(rule: Rule, subject: Definition, found: Blame) -> dict[str, str]:
    return {
        **_moniker_placeholders(subject.moniker),
        "name.snake": snake_case(subject.name),
        "path": subject.unit.path,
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
        "source.path": use.unit.path,
        "kind": use.reference.kind,
        "atom": found.atom,
        "actual": found.actual,
        "expected": found.expected,
    }


def _moniker_placeholders(moniker: Moniker) -> dict[str, str]:
    return {"moniker": as_uri(moniker)} | {
        key: MONIKER_ATTRIBUTES[key](moniker) for key in ("name", "kind", "shape")
    }
