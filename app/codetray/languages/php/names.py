"""PHP's rules for what a written name means in its namespace."""

from dataclasses import dataclass, field

from codetray.languages.php.marks import SEPARATOR, UNSURE


@dataclass
class PhpNamespace:
    """The namespace that is being read, with the classes and namespaces that it has imported so far."""

    name: str = ""
    aliases: dict[str, str] = field(default_factory=dict)  # The full names, by their aliases in lower case.

    def full_name(self, written: str) -> str:
        """Return the full name of a class, or of anything that is written with a namespace."""
        first, separator, rest = written.partition(SEPARATOR)
        if not first:
            return rest
        if separator and first.lower() == "namespace":
            return f"{self.name}{SEPARATOR}{rest}".lstrip(SEPARATOR)
        if imported := self.aliases.get(first.lower()):
            return imported + separator + rest
        return f"{self.name}{SEPARATOR}{written}".lstrip(SEPARATOR)

    def chain(self, written: str) -> str:
        """Return the chain of a name in code. A bare one is left for the linker to look up."""
        return chain_of(self.full_name(written)) if SEPARATOR in written else written


def chain_of(full_name: str, *, is_sure: bool = True) -> str:
    """Return the chain of a name that is written from the global namespace."""
    namespace, _, name = full_name.lstrip(SEPARATOR).rpartition(SEPARATOR)
    return f"{SEPARATOR}{namespace}{'' if is_sure else UNSURE}.{name}"
