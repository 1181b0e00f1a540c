(identifier) @reads
(assignment_statement (variable_list name: (identifier) @writes))
(function_call name: (identifier) @calls)
((function_call name: (identifier) @calls.global)
  (#any-of? @calls.global
    "assert" "error" "ipairs" "load" "next" "pairs" "pcall" "print" "require" "select" "tostring" "type" "unpack"))

(dot_index_expression field: (identifier) @member_reads)
(variable_list name: (dot_index_expression field: (identifier) @member_writes.also))
(function_call name: (dot_index_expression field: (identifier) @method_call))
(method_index_expression method: (identifier) @method_call)
[
  (dot_index_expression table: (identifier) @receiver field: (identifier) @member_reads)
  (method_index_expression table: (identifier) @receiver method: (identifier) @member_reads)
]
(bracket_index_expression field: (string content: (string_content) @member_reads) (#match? @member_reads "^\\w+$"))
; In brackets, a key is an expression.
((field name: (identifier) @member_writes.label) @_field (#not-match? @_field "^\\["))
; Neovim's options call Lua from strings.
((string_content) @references (#match? @references "v:lua|require") (#set! words "['\")\\w][.:](\\w+)"))

(function_call
  name: (identifier) @_function
  arguments: (arguments . (string content: (string_content) @imports_module))
  (#eq? @_function "require"))
(function_call
  arguments: (arguments . (identifier) @_function . (string content: (string_content) @imports_module))
  (#eq? @_function "require"))
(function_call
  name: (identifier) @_function
  arguments: (arguments . [
    (string content: (string_content) @imports_module.tail)
    (binary_expression right: (string content: (string_content) @imports_module.tail))
  ])
  (#any-of? @_function "dofile" "loadfile")
  (#set! words "^/?([\\w./-]+)$"))
; A module's own name for what it returns is mostly the one that it is given where it is required.
(variable_declaration
  (assignment_statement
    (variable_list . name: (identifier) @imports_symbol.global @alias .)
    (expression_list . value: (function_call name: (identifier) @_function) .))
  (#eq? @_function "require"))
(variable_declaration
  (assignment_statement
    (variable_list . name: (identifier) @alias .)
    (expression_list . value: (dot_index_expression table: (_) @_table field: (identifier) @imports_symbol) .))
  (#match? @_table "^require\\b"))
(chunk
  (variable_declaration
    (assignment_statement
      (variable_list . name: (identifier) @alias .)
      (expression_list . value: (dot_index_expression field: (identifier) @member_reads) .))))
(block
  (variable_declaration
    (assignment_statement
      (variable_list . name: (identifier) @alias.local .)
      (expression_list . value: (dot_index_expression table: (identifier) field: (identifier) @member_reads) .))))
(chunk
  (return_statement
    (expression_list . [(identifier) @exports (function_call arguments: (arguments . (identifier) @exports))])))

; The fields of the tables that a file keeps at its top.
(chunk
  [
    (assignment_statement
      (expression_list . (table_constructor (field name: (identifier) @defines.property) @whole)))
    (variable_declaration
      (assignment_statement
        (expression_list . (table_constructor (field name: (identifier) @defines.property) @whole))))
    (return_statement (expression_list . (table_constructor
      (field name: (identifier) @defines.property value: [(number) (string) (true) (false) (table_constructor)]) @whole)))
  ]
  (#not-match? @whole "^\\["))

[(chunk) (function_definition) (for_statement) (repeat_statement) (do_statement) (while_statement)] @scope
[(if_statement consequence: (block) @scope) (elseif_statement) @scope (else_statement) @scope]
; A function's name belongs to the scope around it.
(function_declaration parameters: (parameters) @scope) @whole
(function_declaration "local" name: (identifier) @local @is.local)
(variable_declaration (assignment_statement (variable_list name: (identifier) @local @is.local))) @whole
[
  (variable_declaration (variable_list name: (identifier) @local))
  (parameters name: (identifier) @local)
]
[
  (for_numeric_clause name: (identifier) @local)
  (for_generic_clause (variable_list name: (identifier) @local))
] @whole
(attribute (identifier) @skip)
