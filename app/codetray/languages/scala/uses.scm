[(identifier) (operator_identifier)] @reads
(type_identifier) @uses_type
(stable_type_identifier (identifier) @receiver (type_identifier) @uses_type)
(stable_identifier (_) . (identifier) @member_reads)
(assignment_expression left: (identifier) @writes)
(annotation name: [(type_identifier) @annotates (stable_type_identifier (type_identifier) @annotates)])
(type_definition type: [(type_identifier) @uses_type.base (generic_type type: (type_identifier) @uses_type.base)])
(val_definition value: [(identifier) @reads.base (field_expression field: (identifier) @method_call.base)])

(call_expression function: (identifier) @calls)
(generic_function function: (identifier) @calls)
(interpolated_string_expression interpolator: (identifier) @method_call)
; A method may be called without brackets, or like an operator.
(field_expression field: (_) @method_call)
(field_expression value: (identifier) @receiver field: (_) @method_call (#match? @receiver "^[A-Z]"))
(infix_expression operator: (_) @method_call)
(postfix_expression (_) . [(identifier) (operator_identifier)] @method_call)
(prefix_expression ["!" "-" "+" "~"] @method_call.label)
(assignment_expression left: (field_expression field: (identifier) @member_writes) (#set! words ".+"))
; An object that is called or matched runs its `apply` or its `unapply`.
(call_expression
  function: [
    (identifier) @receiver @method_call.label
    (field_expression field: (identifier) @receiver @method_call.label)
    (generic_function function: (identifier) @receiver @method_call.label)
  ]
  (#match? @receiver "^[A-Z]")
  (#set! name "apply"))
(case_class_pattern
  type: [(type_identifier) @receiver @method_call.label (stable_type_identifier (type_identifier) @receiver @method_call.label)]
  (#set! name "unapply"))
; A named argument sets a field only where something is made or copied.
(arguments (assignment_expression left: (identifier) @member_writes.value.label))
(call_expression
  function: [(identifier) @_callee (field_expression field: (identifier) @_callee)]
  arguments: (arguments (assignment_expression left: (identifier) @skip))
  (#not-match? @_callee "^([A-Z]|(copy|apply|this)$)"))

(instance_expression [
  (type_identifier) @instantiates
  (stable_type_identifier (type_identifier) @instantiates)
  (generic_type type: [(type_identifier) @instantiates (stable_type_identifier (type_identifier) @instantiates)])
])
(extends_clause [
  (type_identifier) @extends
  (stable_type_identifier (type_identifier) @extends)
  (generic_type type: [(type_identifier) @extends (stable_type_identifier (type_identifier) @extends)])
])

([(import_declaration) (export_declaration)] @imports_symbol (#set! words "\\.(?!_\\b|given\\b)(\\w+)(?=,|$)"))
(namespace_selectors [(identifier) (operator_identifier)] @imports_symbol)
[
  (arrow_renamed_identifier name: (_) @imports_symbol alias: (_) @alias)
  (as_renamed_identifier name: (_) @imports_symbol alias: (_) @alias)
]
(package_identifier (identifier) @skip)

(class_definition "case" class_parameters: (class_parameters (class_parameter name: (identifier) @defines.property) @whole))
(full_enum_case class_parameters: (class_parameters (class_parameter name: (identifier) @defines.property) @whole))
(class_parameter ["val" "var"] name: (identifier) @defines.property) @whole
(simple_enum_case name: (identifier) @defines.enum_constant) @whole
(full_enum_case name: (identifier) @defines.class) @whole
(compilation_unit (var_definition pattern: (identifier) @defines.constant) @whole)
(enum_body (val_definition pattern: (identifier) @defines.property) @whole)
(template_body
  [
    (var_declaration name: (identifier) @defines.property)
    (val_definition pattern: [(tuple_pattern (identifier) @defines.property) (identifiers (identifier) @defines.property)])
  ] @whole)
; A companion shares its file, but `private[shop]` reaches a whole package.
(template_body
  (_ (modifiers (access_modifier) @_access) . [name: (identifier) pattern: (identifier)] @is.private)
  (#any-of? @_access "private" "private[this]"))

[
  (compilation_unit) (block) (indented_block) (class_definition) (trait_definition) (object_definition)
  (function_definition) (function_declaration) (given_definition) (extension_definition) (type_definition)
  (lambda_expression) (case_clause) (for_expression) (type_lambda)
] @scope
[
  (type_parameters name: (identifier) @local)
  (covariant_type_parameter name: (identifier) @local)
  (contravariant_type_parameter name: (identifier) @local)
  (lambda_expression parameters: (identifier) @local)
  (binding name: (identifier) @local)
  (capture_pattern name: (identifier) @local)
  (self_type . (identifier) @local)
]
(parameter name: (identifier) @local) @whole
[
  (block [(val_definition pattern: (identifier) @local) (var_definition pattern: (identifier) @local)])
  (indented_block [(val_definition pattern: (identifier) @local) (var_definition pattern: (identifier) @local)])
]
(enumerator . (identifier) @local) @whole
; In a pattern, a name in lower case is a new variable.
([
  (case_clause pattern: (identifier) @local)
  (case_class_pattern pattern: (identifier) @local)
  (typed_pattern pattern: (identifier) @local)
  (infix_pattern left: (identifier) @local)
  (infix_pattern right: (identifier) @local)
  (case_clause pattern: (tuple_pattern (identifier) @local))
  (enumerator (tuple_pattern (identifier) @local))
] (#match? @local "^[a-z]"))
