; Any bare name is a call, unless it is a local. With arguments, it is one even then.
(identifier) @calls
(call !receiver method: [(identifier) (constant)] @calls.unhidden)
(pair key: (hash_key_symbol) @calls !value)
(constant) @reads
((constant) @uses_type (#match? @uses_type "[a-z]"))
(scope_resolution scope: [(constant) (scope_resolution)] @receiver name: (constant) @reads)
(call receiver: (_) method: [(identifier) (constant)] @method_call)
(call receiver: [(constant) (scope_resolution)] @receiver method: (identifier) @method_call)
(scope_resolution scope: [(constant) (scope_resolution)] @receiver name: (constant) @uses_type (#match? @uses_type "[a-z]"))
(binary operator: _ @method_call (#not-any-of? @method_call "&&" "||" "and" "or"))
(element_reference "[" @method_call (#set! name "[]"))
(assignment left: (element_reference "[" @method_call) (#set! name "[]="))

; Setters, and what stands behind an attribute.
([
  (assignment left: (call method: (identifier) @member_writes))
  (operator_assignment left: (call method: (identifier) @member_writes))
  (left_assignment_list (call method: (identifier) @member_writes))
] (#set! words ".+"))
((instance_variable) @member_reads.value (#set! words "\\w+"))
([
  (assignment left: (instance_variable) @member_writes.value)
  (operator_assignment left: (instance_variable) @member_writes.value)
] (#set! words "\\w+"))
(pair key: (hash_key_symbol) @member_writes.value.label value: (_))
(keyword_pattern key: (hash_key_symbol) @member_reads.label)

; A symbol may name any method: a callback, or what `send`, `&:name`, `alias_method` or `delegate` is given.
([(simple_symbol) (bare_symbol) (delimited_symbol)] @references (#set! words "^:?[\"']?([^\"'#\\s.]+)[\"']?$"))
(call
  method: (identifier) @_method
  arguments: (argument_list . (string . (string_content) @references .))
  (#match? @_method "^((public_|__)?send(__)?|try!?|respond_to.|(instance_)?method|const_get)$")
  (#set! words "\\w+[?!=]?"))
; Rails names classes and actions in strings.
(pair
  key: (hash_key_symbol) @_key
  value: (string (string_content) @references)
  (#any-of? @_key "class_name" "source_type")
  (#set! words "\\w+"))
((string . (string_content) @references .)
  (#match? @references "^[a-z0-9_/]*#[a-z0-9_]+$")
  (#set! words "#(\\w+)"))

(call receiver: (constant) @instantiates method: (identifier) @_new (#eq? @_new "new"))
(call receiver: (scope_resolution name: (constant) @instantiates) method: (identifier) @_new (#eq? @_new "new"))
; `new` runs the constructor of the class around it, or of whichever class a variable holds.
((identifier) @calls (#eq? @calls "new") (#set! name "initialize"))
(call receiver: (_) @_class method: (identifier) @method_call
  (#eq? @method_call "new") (#not-match? @_class "^self(\\.class)?$") (#set! name "initialize"))
(call receiver: [(constant) (scope_resolution)] method: (identifier) @skip (#eq? @skip "new") (#set! name "initialize"))
(method
  name: (identifier) @_method
  body: (body_statement [(super) @calls (call method: (super) @calls)])
  (#eq? @_method "initialize")
  (#set! name "initialize"))
; `raise Failure, "why"` makes one too.
(call
  !receiver
  method: (identifier) @_method
  arguments: (argument_list . [(constant) @instantiates (scope_resolution name: (constant) @instantiates)])
  (#any-of? @_method "raise" "fail"))

(superclass [(constant) @extends (scope_resolution name: (constant) @extends)])
(call
  method: (identifier) @_mixin
  arguments: (argument_list [(constant) @implements (scope_resolution name: (constant) @implements)])
  (#any-of? @_mixin "include" "extend" "prepend"))
; Mixing a module in, or inheriting from a class, runs its hook.
(call !receiver method: (identifier) @method_call.label arguments: (argument_list . [(constant) (scope_resolution)] @receiver)
  (#eq? @method_call.label "include") (#set! name "included"))
(call !receiver method: (identifier) @method_call.label arguments: (argument_list . [(constant) (scope_resolution)] @receiver)
  (#eq? @method_call.label "extend") (#set! name "extended"))
(call !receiver method: (identifier) @method_call.label arguments: (argument_list . [(constant) (scope_resolution)] @receiver)
  (#eq? @method_call.label "prepend") (#set! name "prepended"))
(superclass "<" @method_call.label [(constant) (scope_resolution)] @receiver (#set! name "inherited"))
(assignment
  left: (constant)
  right: [
    (constant) @uses_type.base
    (scope_resolution name: (constant) @uses_type.base)
    (call arguments: (argument_list . [(constant) @uses_type.base (scope_resolution name: (constant) @uses_type.base)]))
  ])

(call
  method: (identifier) @_method
  arguments: (argument_list (string . (string_content) @imports_module .) .)
  (#any-of? @_method "require" "require_dependency" "load" "autoload"))
(call
  method: (identifier) @_method
  arguments: (argument_list (string . (string_content) @imports_module.relative .))
  (#eq? @_method "require_relative"))
; Here the path's start is computed, as by `File.expand_path` or `"#{__dir__}/cart"`.
(call
  method: (identifier) @_method
  arguments: (argument_list [
    (string (interpolation) . (string_content) @imports_module.tail .)
    (binary right: (string (string_content) @imports_module.tail .))
    (call arguments: (argument_list (string (string_content) @imports_module.tail .) . [(identifier) (call)]? .))
  ] .)
  (#any-of? @_method "require" "require_relative" "autoload")
  (#set! words "^/?([\\w./-]+)$"))

(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list [
    (simple_symbol) @defines.property
    (string) @defines.property
    (splat_argument [
      (symbol_array (bare_symbol) @defines.property)
      (string_array (bare_string) @defines.property)
      (array [(simple_symbol) (string)] @defines.property)
    ])
  ])
  (#match? @_macro "^(attr|([cm]|thread_[cm])?attr_(reader|writer|accessor)|class_attribute)$")
  (#set! words "^:?[\"']?(\\w+)[\"']?$")) @whole
(body_statement
  (call
    !receiver
    method: (identifier) @_macro
    arguments: (argument_list . (simple_symbol) @defines.property)
    (#match? @_macro "^(belongs_to|has_(one|many)(_attached)?|has_and_belongs_to_many|attribute|alias_attribute)$")
    (#set! words "\\w+")) @whole)
(assignment
  left: (constant)
  right: (call receiver: (constant) @_maker arguments: (argument_list (simple_symbol) @defines.property))
  (#any-of? @_maker "Struct" "Data")
  (#set! words "\\w+"))
(superclass
  (call receiver: (constant) @_maker arguments: (argument_list (simple_symbol) @defines.property))
  (#any-of? @_maker "Struct" "Data")
  (#set! words "\\w+"))
(call
  method: (identifier) @_macro
  arguments: (argument_list . [(simple_symbol) (string)] @defines.method)
  (#any-of? @_macro "define_method" "define_singleton_method" "alias_method")
  (#set! words "^:?[\"']?([^\"'#\\s.]+)[\"']?$")) @whole
(call
  !receiver
  method: (identifier) @_macro
  arguments: (argument_list . (simple_symbol) @defines.method . [(lambda) (call)])
  (#eq? @_macro "scope")
  (#set! words "\\w+[?!]?")) @whole
(alias name: (_) @defines.method (#set! words "^:?([^$\"]+)$")) @whole
(alias alias: [(identifier) (operator) (setter)] @references (#set! words ".+"))

[(program) (class) (module) (singleton_class) (method) (singleton_method)] @scope.closed
[(block) (do_block) (lambda)] @scope
(method name: (setter name: (identifier) @skip))
(singleton_method name: (setter name: (identifier) @skip))
[
  (assignment left: (identifier) @local)
  (operator_assignment left: (identifier) @local)
  (left_assignment_list (identifier) @local)
  (rest_assignment (identifier) @local)
  (destructured_left_assignment (identifier) @local)
  (exception_variable (identifier) @local)
  (for pattern: (identifier) @local)
  (in_clause pattern: (identifier) @local)
  (array_pattern (identifier) @local)
  (as_pattern name: (identifier) @local)
  (keyword_pattern value: (identifier) @local)
  (method_parameters (identifier) @local)
  (block_parameters (identifier) @local)
  (lambda_parameters (identifier) @local)
  (destructured_parameter (identifier) @local)
  (optional_parameter name: (identifier) @local)
  (keyword_parameter name: (identifier) @local)
  (splat_parameter name: (identifier) @local)
  (hash_splat_parameter name: (identifier) @local)
  (block_parameter name: (identifier) @local)
]
