"""The table of languages, and how a file or a user's filter finds its entry.

The host process imports this module, so it names grammars and never loads them.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Language:
    """One language. The lists are lower-case words separated by spaces, which keeps an entry short."""

    name: str
    extensions: str = ""
    grammar: str | None = None  # "module:function". It comes with queries/<name>.scm.
    aliases: str = ""
    file_names: str = ""
    interpreters: str = ""  # As a shebang names them, without a version.
    dialect_of: str | None = None  # A filter for that language covers this one too.
    is_code: bool = True


LANGUAGES = (
    Language(
        "bash",
        "sh bash zsh ksh bats",
        "tree_sitter_bash:language",
        aliases="shell shellscript",
        file_names=".bashrc .bash_profile .bash_aliases .profile .zshrc .zprofile pkgbuild",
        interpreters="sh bash zsh ksh dash ash",
    ),
    Language("c", "c h", "tree_sitter_c:language"),
    Language("cpp", "cc cpp cxx c++ hh hpp hxx h++ inl ipp tpp cu cuh ino", "tree_sitter_cpp:language"),
    Language("csharp", "cs csx", "tree_sitter_c_sharp:language", aliases="c# c-sharp c_sharp"),
    Language("elixir", "ex exs", "tree_sitter_elixir:language", interpreters="elixir"),
    Language("go", "go", "tree_sitter_go:language", aliases="golang"),
    Language("java", "java", "tree_sitter_java:language"),
    Language(
        "javascript",
        "js jsx mjs cjs",
        "tree_sitter_javascript:language",
        aliases="node nodejs ecmascript javascriptreact",
        interpreters="node nodejs",
    ),
    Language("kotlin", "kt kts", "tree_sitter_kotlin:language"),
    Language("lua", "lua rockspec", "tree_sitter_lua:language", interpreters="lua luajit"),
    Language("markdown", "md markdown mdx mdc", "tree_sitter_markdown:language", is_code=False),
    Language("php", "php phtml", "tree_sitter_php:language_php", interpreters="php"),
    Language(
        "python",
        "py pyi pyw ipynb",
        "tree_sitter_python:language",
        aliases="python3",
        file_names="sconstruct sconscript",
        interpreters="python pypy uv",
    ),
    Language(
        "ruby",
        "rb rake gemspec ru podspec",
        "tree_sitter_ruby:language",
        file_names="gemfile rakefile podfile vagrantfile brewfile guardfile fastfile",
        interpreters="ruby",
    ),
    Language("rust", "rs", "tree_sitter_rust:language"),
    Language("scala", "scala sc sbt", "tree_sitter_scala:language", interpreters="scala"),
    Language("swift", "swift", "tree_sitter_swift:language", interpreters="swift"),
    Language(
        "tsx",
        "tsx",
        "tree_sitter_typescript:language_tsx",
        aliases="typescriptreact",
        dialect_of="typescript",
    ),
    Language(
        "typescript",
        "ts mts cts",
        "tree_sitter_typescript:language_typescript",
        interpreters="deno bun ts-node tsx",
    ),
    # Code that is cut by lines.
    Language("assembly", "asm s"),
    Language("astro", "astro"),
    Language("batch", "bat cmd"),
    Language("clojure", "clj cljs cljc"),
    Language("cmake", "cmake", file_names="cmakelists.txt"),
    Language("css", "css scss sass less"),
    Language("cython", "pyx pxd pxi"),
    Language("dart", "dart"),
    Language("dockerfile", "dockerfile", aliases="docker", file_names="dockerfile containerfile"),
    Language("erlang", "erl hrl", interpreters="escript"),
    Language("fish", "fish", interpreters="fish"),
    Language("fortran", "f f90 f95 f03"),
    Language("fsharp", "fs fsi fsx", aliases="f#"),
    Language("graphql", "graphql gql"),
    Language("groovy", "groovy gradle", file_names="jenkinsfile", interpreters="groovy"),
    Language("haskell", "hs"),
    Language("html", "html htm xhtml erb ejs hbs heex jinja j2 twig cshtml"),
    Language("julia", "jl", interpreters="julia"),
    Language("lisp", "lisp el scm rkt"),
    Language("make", "mk mak", aliases="makefile", file_names="makefile gnumakefile makefile.am justfile"),
    Language("nix", "nix"),
    Language("objective-c", "m mm", aliases="objc objectivec"),
    Language("ocaml", "ml mli"),
    Language("perl", "pl pm", interpreters="perl"),
    Language("powershell", "ps1 psm1", interpreters="pwsh"),
    Language("protobuf", "proto"),
    Language("r", "r", interpreters="rscript"),
    Language("solidity", "sol"),
    Language("sql", "sql"),
    Language("starlark", "bzl bazel star", file_names="build.bazel workspace.bazel"),
    Language("svelte", "svelte"),
    Language("terraform", "tf tfvars hcl"),
    Language("vim", "vim", aliases="vimscript", file_names=".vimrc"),
    Language("vue", "vue"),
    Language("zig", "zig"),
    # Prose, data and translations, also cut by lines.
    Language("asciidoc", "adoc asciidoc", is_code=False),
    Language("csv", "csv tsv", is_code=False),
    Language("diff", "diff patch", is_code=False),
    Language("gettext", "po pot", is_code=False),
    Language("ini", "ini cfg conf properties", file_names=".editorconfig .gitconfig", is_code=False),
    Language("json", "json jsonc json5 jsonl geojson", is_code=False),
    Language("latex", "tex bib", is_code=False),
    Language("rst", "rst", aliases="restructuredtext", is_code=False),
    Language("text", "txt", aliases="plaintext", is_code=False),
    Language("toml", "toml", file_names="pipfile", is_code=False),
    Language("xml", "xml xsd xsl xslt svg plist csproj resx xaml xlf xliff", is_code=False),
    Language("yaml", "yaml yml", is_code=False),
)

# The module that reads a language's definitions and references in full.
READERS = {
    language: f"codetray.parsing.readers.{reader}"
    for reader, languages in {
        "csharp": "csharp",
        "ecmascript": "javascript typescript tsx",
        "go": "go",
        "java": "java",
        "python": "python",
        "rust": "rust",
    }.items()
    for language in languages.split()
}

BY_NAME = {language.name: language for language in LANGUAGES}
_BY_EXTENSION = {word: language.name for language in LANGUAGES for word in language.extensions.split()}
_BY_ALIAS = {word: language.name for language in LANGUAGES for word in language.aliases.split()}
_BY_FILE_NAME = {word: language.name for language in LANGUAGES for word in language.file_names.split()}
_BY_INTERPRETER = {word: language.name for language in LANGUAGES for word in language.interpreters.split()}

# What C cannot say. `extern "C"` and `__cplusplus` are missing because C headers are full of them.
_CPP_ONLY = re.compile(
    r"""^[ \t]*(?:
        namespace(?:\ [\w:]+)?\s*\{ | using\ (?:namespace\ |\w+::|\w+\ =) | template\ ?<
        | class\ [\w ]+(?:[:;{]|\s+\{) | (?:public|protected|private): | \#\ *include\ *<\w+>
    )""",
    re.MULTILINE | re.VERBOSE,
)
# Passes over `env` with its options and variables, and stops before a version such as 3.11.
_SHEBANG = re.compile(r"#! *(?:\S*/)?(?:env +(?:(?:-\S+|\w+=\S*) +)*)?([A-Za-z-]+)")


def language_of(path: str, text: str) -> str:
    """The language of the file at a posix `path`, or "text" when nothing gives it away."""
    file_name = path.rpartition("/")[2].lower()
    stem, dot, extension = file_name.rpartition(".")
    if file_name in _BY_FILE_NAME:
        return _BY_FILE_NAME[file_name]
    if dot and extension == "h" and _CPP_ONLY.search(text):
        return "cpp"
    if dot and extension in _BY_EXTENSION:
        return _BY_EXTENSION[extension]
    if (shebang := _SHEBANG.match(text[:200])) and shebang[1].lower() in _BY_INTERPRETER:
        return _BY_INTERPRETER[shebang[1].lower()]
    if extension != "lock" and stem in _BY_FILE_NAME:  # Dockerfile.dev, but not Gemfile.lock
        return _BY_FILE_NAME[stem]
    return "text"


def languages_named(name: str) -> frozenset[str]:
    """The languages a user means by a name, an alias or an extension; empty when there are none."""
    word = name.strip().lower().removeprefix(".")
    if word == "h":
        return frozenset({"c", "cpp"})
    found = word if word in BY_NAME else _BY_ALIAS.get(word) or _BY_EXTENSION.get(word)
    if found is None:
        return frozenset()
    return frozenset(language.name for language in LANGUAGES if found in (language.name, language.dialect_of))


def language_names() -> list[str]:
    """Every name that `language_of` can give, in alphabetical order."""
    return sorted(BY_NAME)


def is_code(language: str) -> bool:
    """False for prose, data and translations, and for a name that is not in the table."""
    return language in BY_NAME and BY_NAME[language].is_code
