(identifier) @reads
(type_identifier) @uses_type
[(protocol_reference_list (identifier) @uses_type) (class_declaration (identifier) @uses_type)]
(assignment_expression left: (identifier) @writes)
(field_identifier) @member_reads
(assignment_expression left: (field_expression field: (field_identifier) @member_writes))
; By custom, the later words of an initializer's selector are the properties that it sets.
(message_expression receiver: (_) . method: (_) method: (identifier) @member_writes)
(property_implementation (identifier) @references)
(property_attribute (identifier) . (identifier) @references)

(call_expression function: (identifier) @calls)
(call_expression function: (field_expression field: (field_identifier) @method_call))
(message_expression receiver: (_) . method: (identifier) @method_call)

(class_interface superclass: (identifier) @extends)
(class_interface (parameterized_arguments (type_name (type_identifier) @implements)))
(protocol_declaration (protocol_reference_list (identifier) @extends))

(preproc_include path: (_) @imports_module)

[
  (method_parameter (identifier) @local)
  (parameter_declaration declarator: [(identifier) @local (_ declarator: (identifier) @local)])
  (for_statement (pointer_declarator declarator: (identifier) @local))
  (compound_statement
    (declaration declarator: [
      (identifier) @local
      (pointer_declarator declarator: (identifier) @local)
      (init_declarator declarator: [(identifier) @local (pointer_declarator declarator: (identifier) @local)])
    ]))
]
; The later words of a selector are no names of their own.
[
  (method_declaration (identifier) @skip)
  (method_definition (identifier) @skip)
  (property_attribute . (identifier) @skip)
  (class_interface category: (identifier) @skip)
  (class_implementation category: (identifier) @skip)
]
((message_expression receiver: (_) . method: (_) @_first method: (identifier) @skip) (#not-match? @_first "^init"))
((identifier) @skip (#any-of? @skip "self" "super" "nil" "YES" "NO"))
