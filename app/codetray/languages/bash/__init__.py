"""Bash and the shells like it, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "bash",
    extensions="sh bash zsh ksh bats",
    file_names=".bashrc .bash_profile .bash_aliases .profile .zshrc .zprofile pkgbuild",
    interpreters="sh bash zsh ksh dash ash",
    aliases="shell shellscript",
    grammar="tree_sitter_bash:language",
    version=0,
    has_one_namespace=True,
)
