[(identifier) (identifier_dollar_escaped)] @reads
(type_identifier) @uses_type
(annotation name: [(identifier) @annotates (scoped_identifier name: (identifier) @annotates)])
(assignable_expression . (identifier) @writes .)

; The grammar lays `a.b(c)` out flat, as a name and the selectors after it.
((identifier) @calls . (selector (argument_part)))
((selector (_ (identifier) @method_call)) . (selector (argument_part)))
((unconditional_assignable_selector (identifier) @method_call) . (selector (argument_part)))
(cascade_section (cascade_selector (identifier) @method_call) . (argument_part))
[(new_expression (type_identifier) @instantiates) (const_object_expression (type_identifier) @instantiates)]
[
  (new_expression (identifier) @method_call)
  (const_object_expression (identifier) @method_call)
  (initializer_list_entry (super) . (identifier) @method_call)
  (redirection (identifier) @method_call)
]

[
  (unconditional_assignable_selector (identifier) @member_reads)
  (conditional_assignable_selector (identifier) @member_reads)
  (cascade_selector (identifier) @member_reads)
  (dot_shorthand (identifier) @member_reads)
  (qualified (identifier) @member_reads)
  (object_pattern (identifier) @member_reads)
  ; `Cart(:final items)` reads the getter that its variable is named after.
  (object_pattern (variable_pattern (identifier) @member_reads))
]
; A named argument mostly sets the field of its name, through `this.name`.
[
  (assignable_expression (unconditional_assignable_selector (identifier) @member_writes) .)
  (named_argument (label (identifier) @member_writes))
  (constructor_param (identifier) @member_writes)
  (super_formal_parameter (identifier) @member_writes)
  (field_initializer . (identifier) @member_writes)
]

(superclass (type_identifier) @extends)
(mixin_application . (type_identifier) @extends)
[(mixins (type_identifier) @implements) (interfaces (type_identifier) @implements)]

(uri (string_literal) @imports_module)
(combinator (identifier) @imports_symbol)

[
  (formal_parameter (identifier) @local)
  (initialized_variable_definition name: (identifier) @local)
  (for_loop_parts name: (identifier) @local)
  (catch_parameters (identifier) @local)
  (type_parameter . (type_identifier) @local)
]
[
  (dotted_identifier_list (identifier) @skip)
  (import_specification (identifier) @skip)
  (typed_identifier (identifier) @skip)
  (constructor_signature (identifier) @skip)
  (constant_constructor_signature (identifier) @skip)
  (factory_constructor_signature (identifier) @skip)
  (redirecting_factory_constructor_signature (identifier) @skip)
]
