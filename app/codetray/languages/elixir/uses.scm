((call target: (identifier) @calls)
  (#not-match? @calls "^(def(p|module|macrop?|guardp?|struct|impl|protocol|delegate)?|if|unless|case|cond|for|with|quote|unquote|alias|import|require|use)$"))
(dot right: (identifier) @method_call)
(binary_operator operator: "|>" right: (identifier) @calls)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @calls operator: "/"))
(unary_operator
  operand: (call target: (identifier) @_attribute (arguments . (alias) @implements))
  (#eq? @_attribute "behaviour"))

; Attributes, the heads of functions and their specs all look like calls.
(unary_operator operator: "@" operand: (call target: (identifier) @skip))
(call
  target: (identifier) @_macro
  (arguments . [
    (call target: (identifier) @skip)
    (binary_operator left: (call target: (identifier) @skip))
    (binary_operator left: (binary_operator left: (call target: (identifier) @skip)))
  ])
  (#match? @_macro "^(def(p|macrop?|guardp?|delegate)?|spec|(macro)?callback)$"))
