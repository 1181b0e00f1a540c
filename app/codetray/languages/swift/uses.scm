(simple_identifier) @reads
(type_identifier) @uses_type
(user_type (type_identifier) @receiver . (type_identifier) @uses_type)
(directly_assignable_expression (simple_identifier) @writes)
(attribute (user_type (type_identifier) @annotates .))
(inheritance_specifier inherits_from: (user_type (type_identifier) @extends))
(typealias_declaration (user_type (type_identifier) @uses_type.base))

(navigation_suffix suffix: (simple_identifier) @member_reads)
(navigation_expression
  target: (simple_identifier) @receiver
  suffix: (navigation_suffix suffix: (simple_identifier) @member_reads)
  (#match? @receiver "^[A-Z]")
  (#not-eq? @receiver "Self"))
(directly_assignable_expression (navigation_expression suffix: (navigation_suffix suffix: (simple_identifier) @member_writes)))
; `.member` has no receiver, and in a pattern not even a node of its own.
(_ "." . (simple_identifier) @member_reads)

(call_expression . (simple_identifier) @calls)
(call_expression . (navigation_expression suffix: (navigation_suffix suffix: (simple_identifier) @method_call)))
(call_expression . (prefix_expression operation: "." target: (simple_identifier) @method_call))
; The grammar reads `a + f()` as the call of `a + f`.
(call_expression . (_ rhs: (simple_identifier) @calls))
(call_expression . (_ rhs: (navigation_expression suffix: (navigation_suffix suffix: (simple_identifier) @method_call))))
(macro_invocation (simple_identifier) @calls.unhidden)
(constructor_expression constructed_type: (user_type (type_identifier) @instantiates))
(_ op: _ @calls.callable.label)
(prefix_expression operation: (custom_operator) @calls)
(call_suffix (value_arguments "[" @method_call.label) (#set! name "subscript"))

; These run a constructor of the type around them.
((call_expression . (simple_identifier) @calls) (#eq? @calls "Self") (#set! name "init"))
((navigation_expression
  target: [(self_expression) (super_expression)]
  suffix: (navigation_suffix suffix: (simple_identifier) @calls))
  (#eq? @calls "init")
  (#set! words ".+"))
; A wrapper is constructed by its attribute.
(property_declaration
  (modifiers (attribute (user_type (type_identifier) @receiver @method_call.label .)))
  (#set! name "init"))

; A label names a property only in a memberwise initialiser.
(value_argument_label (simple_identifier) @references.label.value)
(call_expression
  . (simple_identifier) @receiver
  (call_suffix (value_arguments (value_argument name: (value_argument_label (simple_identifier) @member_writes.value.label))))
  (#match? @receiver "^[A-Z]")
  (#not-eq? @receiver "Self")
  (#set! words ".+"))
(call_expression
  . [(simple_identifier) @_callee (navigation_expression suffix: (navigation_suffix suffix: (simple_identifier) @_callee))]
  (call_suffix (value_arguments (value_argument name: (value_argument_label (simple_identifier) @skip))))
  (#not-match? @_callee "^(_*[A-Z]|init$)"))

(enum_entry name: (simple_identifier) @defines.enum_constant)
(associatedtype_declaration "associatedtype" . (type_identifier) @defines.type) @whole
(macro_declaration "macro" . (simple_identifier) @defines.macro) @whole
(protocol_function_declaration name: _ @defines.prototype (#match? @defines.prototype "^[-+*/=<>!&|^~%?]+$")) @whole

((_
  (modifiers (visibility_modifier) @_visibility)
  name: [(simple_identifier) @is.private (pattern (simple_identifier) @is.private)])
  (#any-of? @_visibility "private" "fileprivate"))
((class_declaration (modifiers (visibility_modifier) @_visibility) name: (type_identifier) @is.private)
  (#any-of? @_visibility "private" "fileprivate"))
((property_declaration (modifiers (attribute) @_wrapper) name: (pattern (simple_identifier) @is.wrapped))
  (#not-match? @_wrapper "^@([a-z]|IB|NS|MainActor)"))

[
  (source_file) (statements) (class_declaration) (function_declaration) (protocol_function_declaration)
  (init_declaration) (subscript_declaration) (typealias_declaration) (lambda_literal) (if_statement)
  (for_statement) (while_statement) (switch_entry) (catch_block) (computed_setter) (willset_clause) (didset_clause)
] @scope
(if_statement (else) @until) @scope
(type_parameter . (type_identifier) @local)
(parameter external_name: (simple_identifier) @skip)
(parameter name: (simple_identifier) @local)
(_ (parameter name: (simple_identifier) @local) . "=" . default_value: (_) @whole)
(lambda_parameter name: (simple_identifier) @local)
[(computed_setter (simple_identifier) @local) (willset_clause (simple_identifier) @local) (didset_clause (simple_identifier) @local)]
(statements
  (property_declaration name: (pattern [(simple_identifier) @local (pattern (simple_identifier) @local)])) @whole)
(for_statement item: (pattern [(simple_identifier) @local (pattern (simple_identifier) @local)]) collection: (_) @whole)
; `if let cart {` has no value, and goes on using the name that it unwraps.
(_ (value_binding_pattern) . bound_identifier: (simple_identifier) @local . (type_annotation)? . "=" . (_) @whole)
(switch_pattern (pattern (pattern (value_binding_pattern) . bound_identifier: (simple_identifier) @local)))
(switch_pattern (pattern (value_binding_pattern) (pattern . (simple_identifier) @local .) @_inner) (#not-match? @_inner "^\\."))
(catch_block error: (pattern bound_identifier: (simple_identifier) @local))
[
  (import_declaration (identifier . (simple_identifier) @skip))
  (enum_type_parameters (simple_identifier) @skip)
  (tuple_type_item name: (simple_identifier) @skip)
]
