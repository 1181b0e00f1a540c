"""C++, linked with C through includes, namespaces and types."""

from codetray.languages import c
from codetray.languages.spec import Language, Linking

# This matches what C cannot say. `extern "C"` and `__cplusplus` are missing: C headers are full of them.
_NOT_C = r"""(?mx)^[ \t]*(?:
    namespace(?:\ [\w:]+)?\s*\{ | using\ (?:namespace\ |\w+::|\w+\ =) | template\ ?<
    | class\ [\w ]+(?:[:;{]|\s+\{) | (?:public|protected|private): | \#\ *include\ *<\w+>
)"""

LANGUAGE = Language(
    "cpp",
    extensions="cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh ino",
    shared_extensions={"h": _NOT_C},
    grammar="tree_sitter_cpp:language",
    prepare=c.LANGUAGE.prepare,
    version=1,
    builds_on=c.LANGUAGE,
    linking=Linking(
        extractor="codetray.languages.cpp.extraction:extract",
        resolver="codetray.languages.c.resolver:CResolver",
        kinds=f"{c.KINDS} class interface method",
    ),
    family="c",
)
