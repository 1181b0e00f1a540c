(identifier) @reads
[
  (parameter type: (identifier) @uses_type)
  (container_field type: (identifier) @uses_type)
  (variable_declaration type: (identifier) @uses_type)
  (function_declaration type: (identifier) @uses_type)
  (pointer_type (identifier) @uses_type .)
  (slice_type (identifier) @uses_type .)
  (nullable_type (identifier) @uses_type)
  (error_union_type (identifier) @uses_type)
]
; The grammar takes an assignment for a declaration with no keyword.
((variable_declaration . (identifier) @writes) @_statement (#not-match? @_statement "^(pub|const|var|comptime|export|extern|threadlocal)\\s"))

(field_expression member: (identifier) @member_reads)
(error_type (identifier) @member_reads)
(assignment_expression left: (field_expression member: (identifier) @member_writes))
(variable_declaration . (field_expression member: (identifier) @member_writes))
(builtin_function
  (builtin_identifier) @_builtin (arguments (string (string_content) @references))
  (#any-of? @_builtin "@field" "@fieldParentPtr" "@hasDecl" "@hasField" "@offsetOf" "@FieldType" "@unionInit"))

(call_expression function: (identifier) @calls)
(call_expression function: (field_expression member: (identifier) @method_call))
(struct_initializer . [(identifier) @instantiates (field_expression member: (identifier) @instantiates)])

(builtin_function (builtin_identifier) @_builtin (arguments (string) @imports_module) (#eq? @_builtin "@import"))
(variable_declaration
  . "const" . (identifier) @alias
  (field_expression object: (builtin_function (builtin_identifier) @_builtin) member: (_) @imports_symbol) .
  (#eq? @_builtin "@import"))
; A member of an import is often given its new name in a second step.
(source_file
  (variable_declaration "const" . (identifier) @alias (field_expression member: (identifier) @member_reads) .)
  (#not-eq? @alias @member_reads))
(block
  (variable_declaration
    "const" . (identifier) @alias.local
    (field_expression object: (identifier) @receiver member: (identifier) @member_reads) .)
  (#not-eq? @alias.local @member_reads))
(struct_declaration
  (variable_declaration
    "const" . (identifier) @alias.local
    (field_expression object: (identifier) @receiver member: (identifier) @member_reads) .)
  (#not-eq? @alias.local @member_reads))

[(parameter name: (identifier) @local) (payload (identifier) @local)]
; A local that holds a type or an import is used under the name of what it holds, so it hides nothing.
(block
  (variable_declaration ["const" "var"] . (identifier) @local) @_statement
  (#not-match? @_statement "^const (\\w+) = (?:(?:extern |packed )?(?:struct|enum|union|error)\\b|@import|@This|[\\w.]+\\.\\1;)"))
[(block_label (identifier) @skip) (break_label (identifier) @skip)]
