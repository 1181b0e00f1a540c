"""Which overloads a C# call can mean. Only what surely does not suit it is ruled out."""

from codetray.graph.facts import Reference
from codetray.graph.units import Definition
from codetray.languages.csharp.marks import NOT_INFERRED, VARIADIC, Slot, read_marks

# No value of a predefined type converts to one of another of these groups without a cast.
_NUMBERS = "sbyte byte char short ushort int uint long ulong nint nuint float double decimal"
_GROUPS = {name: group for group in (_NUMBERS, "string", "bool") for name in group.split()}


def is_applicable(overload: Definition, call: Reference) -> bool:
    """Return whether a call's type arguments, and the number, names and types of its arguments, may suit."""
    declared, arity = read_marks(overload.symbol.marks), read_marks(call.marks).arity
    if overload.symbol.kind == "constructor":
        is_callable = "static" not in declared.words
    else:
        is_callable = arity == declared.arity if arity else NOT_INFERRED not in declared.words
    parameters = _parameters(overload, call)
    unfilled = {one.name for one in parameters if not one.passing}
    for position, argument in enumerate(_arguments(call)):
        parameter = _parameter_for(argument, position, parameters)
        if parameter is None or not _may_convert(argument.type, parameter.type):
            return False
        unfilled.discard(parameter.name)
    return is_callable and not unfilled


def is_exact(overload: Definition, call: Reference) -> bool:
    """Return whether each parameter gets an argument of its very type, which no other overload can beat."""
    parameters, arguments = _parameters(overload, call), _arguments(call)
    pairs = zip(parameters, arguments, strict=False)
    is_alike = all(given.type and given.type == one.type and not given.name for one, given in pairs)
    return len(parameters) == len(arguments) and is_alike and is_applicable(overload, call)


def _arguments(call: Reference) -> tuple[Slot, ...]:
    return read_marks(call.marks).slots or (Slot("", ""),) * call.arguments


def _parameters(overload: Definition, call: Reference) -> tuple[Slot, ...]:
    """Return the parameters that a call's arguments fill. An extension may be called as a static method."""
    declared, owner = read_marks(overload.symbol.marks), call.chain.split(".")[-2:-1]
    if declared.receiver and overload.parent and owner in ([], [overload.parent.name]):
        return (declared.receiver._replace(passing=""), *declared.slots)
    return declared.slots


def _parameter_for(argument: Slot, position: int, parameters: tuple[Slot, ...]) -> Slot | None:
    if argument.name:
        return next((one for one in parameters if one.name == argument.name), None)
    if position < len(parameters):
        return parameters[position]
    return parameters[-1] if parameters and parameters[-1].passing == VARIADIC else None


def _may_convert(given: str, asked: str) -> bool:
    groups = _GROUPS.get(given.removesuffix("?")), _GROUPS.get(asked.removesuffix("?"))
    return None in groups or groups[0] == groups[1]
