; A bare name is a variable, unless it is piped into or captured, so there are no locals to track.
((call target: (identifier) @calls.callable)
  (#not-match? @calls.callable "^(def(p|module|macrop?|guardp?|struct|impl|protocol|delegate)?|if|unless|case|cond|for|with|quote|unquote|alias|import|require|use)$"))
(binary_operator operator: "|>" right: (identifier) @calls.callable)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @calls.callable operator: "/"))
(dot right: (identifier) @method_call)
(dot left: (alias) @receiver right: (identifier) @method_call.callable)
(alias) @uses_type.path
(struct (alias) @instantiates.path)

; An atom may name a field, or a function, as in `apply`, `plug`, `{Cart, :add, []}` and `only: [add: 2]`.
([(atom) (keyword)] @references.label (#set! words "^:?(?!do:|else:)(\\w+[?!]?)(?::\\s|$)"))
(call
  target: (identifier) @_macro
  (arguments
    . (call target: (identifier) @method_call.callable.also)
    (keywords . (pair key: (keyword) @_to value: (alias) @receiver) .))
  (#eq? @_macro "defdelegate")
  (#match? @_to "^to:"))
; A template calls components by their tags, and holds code in braces.
((sigil (sigil_name) @_sigil (quoted_content) @references)
  (#any-of? @_sigil "H" "L" "E")
  (#set! words "<\\.(\\w+)|\\b([A-Z]\\w*)(?=\\.\\w)|(?<=\\w\\.)(\\w+[?!]?)|(?<![\\w@])([a-z_]\\w*[?!]?)(?=\\()"))

(unary_operator operator: "@" operand: (identifier) @reads.value)
(unary_operator
  operator: "@"
  operand: (call target: (identifier) @_attribute (arguments) @uses_type)
  (#any-of? @_attribute "spec" "type" "typep" "opaque" "callback" "macrocallback")
  (#set! words "(?<![:\\w@])[a-z_]\\w*+[?!]?+(?!:\\s| ::)"))
(unary_operator
  operand: (call target: (identifier) @_attribute (arguments . (alias) @implements.path))
  (#eq? @_attribute "behaviour"))
(call target: (identifier) @_macro (arguments . (alias) @implements.path) (#any-of? @_macro "use" "defimpl"))
; `use` runs this macro of the module that it names.
(call
  target: (identifier) @method_call
  (arguments . (alias) @receiver)
  (#eq? @method_call "use")
  (#set! name "__using__"))

(call target: (identifier) @_macro (arguments . (alias) @imports_symbol.path) (#any-of? @_macro "import" "require"))
(call target: (identifier) @_macro (arguments . (alias) @imports_symbol.path @alias .) (#eq? @_macro "alias"))
(call
  target: (identifier) @_macro
  (arguments . (dot left: (alias) @receiver right: (tuple (alias) @imports_symbol.path @alias)))
  (#eq? @_macro "alias"))
(call
  target: (identifier) @_macro
  (arguments
    . [(alias) @imports_symbol.path (dot right: (alias) @imports_symbol.path)]
    (keywords (pair key: (keyword) @_as value: (alias) @alias)))
  (#any-of? @_macro "alias" "require")
  (#match? @_as "^as:"))
(call
  target: (dot right: (identifier) @_function)
  (arguments . (string . (quoted_content) @imports_module.tail .))
  (#any-of? @_function "require_file" "eval_file" "compile_file"))

(call
  target: (identifier) @_macro
  (arguments [
    (list (atom) @defines.property)
    (list (keywords (pair key: (keyword) @defines.property)))
    (keywords (pair key: (keyword) @defines.property))
  ])
  (#any-of? @_macro "defstruct" "defexception")
  (#set! words "\\w+[?!]?"))
(do_block
  (unary_operator operator: "@" operand: (call target: (identifier) @defines.constant)) @whole
  (#not-match? @defines.constant "^((module|type|short)?doc|spec|typep?|opaque|(macro)?callback|optional_callbacks|impl|behaviour|derive|deprecated|enforce_keys|compile|dialyzer|(module|describe)?tag|(before|after)_(compile|verify)|on_(load|definition)|external_resource|file|vsn|fallback_to_any)$"))

; What a `quote` defines is private to the module that it ends up in, so only a module's own body counts.
(call
  target: (identifier) @_module
  (do_block
    (call
      target: (identifier) @_macro
      (arguments . [
        (identifier) @is.private
        (call target: (identifier) @is.private)
        (binary_operator left: [(identifier) @is.private (call target: (identifier) @is.private)])
      ])))
  (#any-of? @_module "defmodule" "defimpl")
  (#any-of? @_macro "defp" "defmacrop" "defguardp" "defnp"))
[(source) (do_block)] @scope

; Attributes and the heads of specs look like calls.
((unary_operator operator: "@" operand: (call target: (identifier) @skip))
  (#match? @skip "^((module|type|short)?doc|spec|typep?|opaque|(macro)?callback|impl|behaviour|derive|tag)$"))
(call
  target: (identifier) @_attribute
  (arguments . [
    (binary_operator left: [(identifier) @skip (call target: (identifier) @skip)])
    (binary_operator left: (binary_operator left: (call target: (identifier) @skip)))
  ])
  (#any-of? @_attribute "spec" "callback" "macrocallback"))
