"""Patterns that tell C and C++ by their text, where a file's extension does not."""

FRAGMENT_EXTENSIONS = ("inc", "def")  # Of the tables and the pieces of code that other files include.

# This matches what C cannot say. `extern "C"` and `__cplusplus` are missing: C headers are full of them.
_NOT_C = r"""^[ \t]*(?:
    namespace(?:\ [\w:]+)?\s*\{ | using\ (?:namespace\ |\w+::|\w+\ =) | template\ ?<
    | (?:enum\ )?class\ [\w ]+(?:[:;{]|\s+\{) | (?:public|protected|private): | \#\ *include\ *<\w+>
    | (?:virtual\ |(?:const\ )?std::)[^\n;{]*\)[\w =]*[;{]
)"""
# PHP and assemblers use these extensions too, and the latter may have the same directives.
_FRAGMENT = r"""\A(?!(?s:.*?)(?:<\?php|^[ \t]*\.(?:macro|text|globl|section)\b))
    (?=(?s:.*?)^\#\ *(?:include\ *["<]|(?:define|ifn?def)\ \w))"""

CPP_HEADER = f"(?mx){_NOT_C}"
CPP_FRAGMENT = f"(?mx){_FRAGMENT}(?=(?s:.*?){_NOT_C})"
C_FRAGMENT = f"(?mx){_FRAGMENT}(?!(?s:.*?){_NOT_C})"
