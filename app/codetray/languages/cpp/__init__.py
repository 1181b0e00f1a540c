"""C++, linked with C through includes, namespaces and types."""

from codetray.languages import c
from codetray.languages.c.dialects import CPP_FRAGMENT, CPP_HEADER, FRAGMENT_EXTENSIONS
from codetray.languages.spec import Language, Linking

LANGUAGE = Language(
    "cpp",
    extensions="cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh ino",
    shared_extensions={"h": CPP_HEADER, **dict.fromkeys(FRAGMENT_EXTENSIONS, CPP_FRAGMENT)},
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
