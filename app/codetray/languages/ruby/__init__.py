"""Ruby, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "ruby",
    extensions="rb rake gemspec ru podspec",
    file_names="gemfile rakefile podfile vagrantfile brewfile guardfile fastfile",
    interpreters="ruby",
    grammar="tree_sitter_ruby:language",
    version=0,
)
