"""Rust, linked through modules and types."""

import re

from codetray.languages.spec import Language, Linking, file_stem


def _module_name(path: str) -> str:
    """Return the file's stem, or the folder's name for a `mod.rs` among a crate's sources."""
    folder, _, name = path.rpartition("/")
    return folder.rpartition("/")[2] if name == "mod.rs" and "src/" in path else file_stem(path)


def as_dotted(typed: str) -> str:
    """Return a macro such as `tokio::select!` without its mark. Ruby's `Cart::save!` keeps it."""
    return re.sub(r"^([a-z_]\w*::[\w:]+)!$", r"\1", typed)


LANGUAGE = Language(
    "rust",
    extensions="rs",
    grammar="tree_sitter_rust:language",
    version=3,
    linking=Linking(
        extractor="codetray.languages.rust.extraction:extract",
        resolver="codetray.languages.rust.resolver:RustResolver",
        kinds="struct enum trait type impl fn method test macro field const static enum_constant path",
        kind_synonyms={"function": "fn", "constant": "const static path", "variable": "const static path"},
        layout_files="Cargo.toml",
    ),
    module_name=_module_name,
    as_dotted="codetray.languages.rust:as_dotted",
    tag="rs",
    rule_tables={"rust": "rs"},
)
