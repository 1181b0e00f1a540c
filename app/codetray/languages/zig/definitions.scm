(comment) @comment

; These only bring in a name that is defined elsewhere.
(variable_declaration
  . "const" . (identifier) @name
  [(builtin_function) (field_expression)] @_value .
  (#match? @_value "^@import\\(")) @skip
(variable_declaration . (identifier) @name (field_expression member: (_) @_member) . (#eq? @name @_member)) @skip

(variable_declaration . (identifier) @name . [(struct_declaration) (union_declaration) (opaque_declaration)]) @definition.struct
(variable_declaration . (identifier) @name . [(enum_declaration) (error_set_declaration)]) @definition.enum
(variable_declaration . (identifier) @name . (builtin_function) @_value (#eq? @_value "@This()")) @definition.type
; A function that returns a type is a generic type, and has members.
(function_declaration name: (identifier) @name type: (builtin_type "type")) @definition.type

(function_declaration name: (identifier) @name body: (_)) @definition.function
(function_declaration name: (identifier) @name) @definition.prototype
(test_declaration (string (string_content) @name)) @definition.test

(enum_declaration (container_field name: (identifier) @name) @definition.constant)
(error_set_declaration (identifier) @name @definition.constant)
(container_field name: (identifier) @name) @definition.property
[
  (source_file (variable_declaration . (identifier) @name) @definition.constant)
  (struct_declaration (variable_declaration . (identifier) @name) @definition.constant)
  (union_declaration (variable_declaration . (identifier) @name) @definition.constant)
  (enum_declaration (variable_declaration . (identifier) @name) @definition.constant)
  (opaque_declaration (variable_declaration . (identifier) @name) @definition.constant)
]
