"""The languages that have no grammar. Their files are cut by lines, and named so that filters find them."""

from functools import partial

from codetray.languages.spec import Language

# A row that is new or has changed since release 0.1.0 is a plain `Language`, with a version of its own.
_original = partial(Language, version=0)

# A line that only MATLAB has, in a file with no line that only Objective-C has.
_MATLAB = r"""(?msx)\A
    (?!.*?^[ \t]*(?:\#[ \t]*(?:import|include|define)|@(?:interface|implementation|import)|//|/\*))
    .*?^[ \t]*(?:%|(?:function|classdef|clear|clc)\b|end[ \t;\r]*$|\w+[ \t]*=)"""

CUT_BY_LINES = (
    # Code.
    _original("assembly", "asm s"),
    _original("batch", "bat cmd"),
    _original("clojure", "clj cljs cljc"),
    _original("cmake", "cmake", file_names="cmakelists.txt"),
    _original("css", "css scss sass less"),
    _original("cython", "pyx pxd pxi"),
    _original("dockerfile", "dockerfile", aliases="docker", file_names="dockerfile containerfile"),
    _original("erlang", "erl hrl", interpreters="escript"),
    _original("fish", "fish", interpreters="fish"),
    _original("fortran", "f f90 f95 f03"),
    _original("fsharp", "fs fsi fsx", aliases="f#"),
    _original("groovy", "groovy gradle", file_names="jenkinsfile", interpreters="groovy"),
    _original("haskell", "hs"),
    _original("html", "html htm xhtml erb ejs hbs heex jinja j2 twig cshtml"),
    _original("julia", "jl", interpreters="julia"),
    _original("lisp", "lisp el scm rkt"),
    _original("make", "mk mak", aliases="makefile", file_names="makefile gnumakefile makefile.am justfile"),
    Language("matlab", shared_extensions={"m": _MATLAB}, aliases="octave"),
    _original("nix", "nix"),
    _original("ocaml", "ml mli"),
    _original("perl", "pl pm", interpreters="perl"),
    _original("powershell", "ps1 psm1", interpreters="pwsh"),
    _original("r", "r", interpreters="rscript"),
    _original("solidity", "sol"),
    _original("starlark", "bzl bazel star", file_names="build.bazel workspace.bazel"),
    _original("vim", "vim", aliases="vimscript", file_names=".vimrc"),
    # Prose, data and translations.
    _original("asciidoc", "adoc asciidoc", is_code=False),
    _original("csv", "csv tsv", is_code=False),
    _original("diff", "diff patch", is_code=False),
    _original("gettext", "po pot", is_code=False),
    _original("ini", "ini cfg conf properties", file_names=".editorconfig .gitconfig", is_code=False),
    _original("json", "json jsonc json5 jsonl geojson", is_code=False),
    _original("latex", "tex bib", is_code=False),
    _original("rst", "rst", aliases="restructuredtext", is_code=False),
    _original("text", "txt", aliases="plaintext", is_code=False),
    _original("toml", "toml", file_names="pipfile", is_code=False),
    _original("xml", "xml xsd xsl xslt svg plist csproj resx xaml xlf xliff", is_code=False),
    _original("yaml", "yaml yml", is_code=False),
)
