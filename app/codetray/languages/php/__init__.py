"""PHP, linked through namespaces and types."""

from codetray.languages.spec import Language, Linking


def as_dotted(typed: str) -> str:
    """Return a property such as `Cart::$items` without its sign."""
    return typed.replace("::$", "::")


LANGUAGE = Language(
    "php",
    extensions="php phtml php3 php4 php5 php7 php8 phps phpt ctp",
    interpreters="php",
    # Drupal's `.module` and `.install`, and `.inc`, are other things elsewhere, so their text must tell.
    opening="<?php",
    shared_extensions=dict.fromkeys(("inc", "module", "install", "theme", "profile"), r"<\?php\s"),
    grammar="tree_sitter_php:language_php",
    prepare="codetray.languages.php.blade:prepare",
    version=2,
    linking=Linking(
        extractor="codetray.languages.php.extraction:extract",
        resolver="codetray.languages.php.resolver:PhpResolver",
        kinds="class interface trait enum function method constructor property constant",
    ),
    as_dotted="codetray.languages.php:as_dotted",
)
