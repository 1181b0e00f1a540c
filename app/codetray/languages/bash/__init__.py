"""Bash and the shells like it, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "bash",
    extensions="sh bash zsh ksh bats mksh command zsh-theme ebuild eclass",
    file_names=(
        ".bashrc .bash_profile .bash_aliases .bash_login .bash_logout .profile .zshrc .zprofile .zshenv"
        " .zlogin .zlogout .kshrc pkgbuild apkbuild"
    ),
    interpreters="sh bash zsh ksh mksh dash ash bats",
    aliases="shell shellscript",
    grammar="tree_sitter_bash:language",
    version=1,
    resolver="codetray.languages.bash.resolver:BashResolver",
    has_one_namespace=True,
)
