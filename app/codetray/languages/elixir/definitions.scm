; Everything is a call in Elixir, so the name of the macro tells definitions apart.
(comment) @comment

(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute (arguments [(string) (sigil)] @opening))
  (#eq? @_attribute "moduledoc"))
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute (arguments [(string) (sigil)]? @doc))
  (#any-of? @_attribute "doc" "typedoc")) @attribute
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute)
  (#any-of? @_attribute "spec" "impl" "deprecated" "tag")) @attribute

(call
  target: (identifier) @_macro
  (arguments . (alias) @path)
  (do_block . (unary_operator operand: (call target: (identifier) @_attribute (arguments [(string) (sigil)] @doc))))
  (#eq? @_macro "defmodule")
  (#eq? @_attribute "moduledoc")) @definition.module
(call
  target: (identifier) @_macro
  (arguments . (alias) @path)
  (#eq? @_macro "defmodule")) @definition.module
(call
  target: (identifier) @_macro
  (arguments . (alias) @path)
  (#eq? @_macro "defprotocol")) @definition.interface
(call
  target: (identifier) @_macro
  (arguments . (alias) @path)
  (#eq? @_macro "defimpl")) @definition.extension

(call
  target: (identifier) @_macro
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ])
  (#any-of? @_macro "def" "defp" "defdelegate" "defn" "defnp")) @definition.function
(call
  target: (identifier) @_macro
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")
  ])
  (#any-of? @_macro "defmacro" "defmacrop" "defguard" "defguardp")) @definition.macro

(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))
  (#any-of? @_attribute "type" "typep" "opaque")) @definition.type
(unary_operator
  operator: "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments (binary_operator left: [
      (call target: (identifier) @name)
      (binary_operator left: (call target: (identifier) @name))
    ])))
  (#any-of? @_attribute "callback" "macrocallback")) @definition.prototype
