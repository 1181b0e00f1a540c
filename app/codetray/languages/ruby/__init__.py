"""Ruby, linked by name."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "ruby",
    extensions="rb rake gemspec ru podspec rbw rbi thor jbuilder builder rabl arb prawn axlsx",
    file_names=(
        "gemfile rakefile podfile vagrantfile brewfile guardfile fastfile appfile capfile thorfile berksfile"
        " dangerfile puppetfile steepfile appraisals .irbrc .pryrc .simplecov"
    ),
    interpreters="ruby jruby truffleruby rake",
    grammar="tree_sitter_ruby:language",
    version=1,
    resolver="codetray.languages.ruby.resolver:RubyResolver",
)
