; Functions and variables have names of their own, so no local hides a command.
(command_name (word) @calls.callable.unhidden)
(variable_name) @reads.value
(variable_assignment name: [(variable_name) @writes.value (subscript name: (variable_name) @writes.value)])
; Arithmetic and some commands take a variable by its bare name.
([
  (binary_expression (word) @reads.value)
  (unary_expression (word) @reads.value)
  (subscript index: (word) @reads.value)
] (#match? @reads.value "^[A-Za-z_]\\w*$"))

; Any word may name a function that is run later, as by `trap`, `xargs` or `complete -F`, or a variable.
([
  (command argument: [(word) (raw_string) (string)] @references.label)
  (array [(word) (raw_string) (string)] @references.label)
  (variable_assignment value: [(word) (raw_string) (string)] @references.label)
  (for_statement value: (word) @references.label)
  (case_item value: (word) @references.label)
  (expansion (word) @references.label)
] (#set! words "^[\"']?([A-Za-z_][\\w:.-]*)[\"']?$"))
; These strings are code.
(command
  name: (command_name) @_command
  argument: [(raw_string) @references (string (string_content) @references) (concatenation (raw_string) @references)]
  (#any-of? @_command "trap" "eval" "alias" "bind" "bash" "sh")
  (#set! words "[A-Za-z_][\\w:-]*"))
(declaration_command
  (word) @_option
  (variable_name) @references.callable
  (#match? @_option "^-\\w*[fF]"))
(unset_command (variable_name) @references)

(command
  name: (command_name) @_command
  . argument: (_) @imports_module.tail
  (#any-of? @_command "source" ".")
  (#set! words "(?<![$\\w{}.+-])([\\w.+-][\\w./+-]*)[\"']?$"))
; Bats loads a helper that lies beside the test.
(command
  name: (command_name) @_command
  . argument: (_) @imports_module.relative .
  (#eq? @_command "load")
  (#set! words "^[\"']?([\\w./-]+)[\"']?$"))

(program
  [
    (variable_assignment name: (variable_name) @defines.constant.global)
    (declaration_command (variable_assignment name: (variable_name) @defines.constant.global))
  ] @whole)
; Further in, only capitals, `export` and `readonly` tell a global from a local that nobody declared.
([
  (compound_statement (variable_assignment name: (variable_name) @defines.constant.global) @whole)
  (if_statement (variable_assignment name: (variable_name) @defines.constant.global) @whole)
  (elif_clause (variable_assignment name: (variable_name) @defines.constant.global) @whole)
  (else_clause (variable_assignment name: (variable_name) @defines.constant.global) @whole)
  (case_item (variable_assignment name: (variable_name) @defines.constant.global) @whole)
  (list (variable_assignment name: (variable_name) @defines.constant.global) @whole)
  (expansion (variable_name) @defines.constant.global operator: [":=" "="]) @whole
] (#match? @defines.constant.global "^_*[A-Z][A-Z0-9_]*$"))
((declaration_command (variable_assignment name: (variable_name) @defines.constant.global)) @whole
  (#match? @whole "^(export|readonly|(declare|typeset)( -\\w+)* -\\w*g)"))

[(program) (function_definition)] @scope
; A local in capitals mostly stands in for a global, for the functions that are called from here.
(compound_statement
  (declaration_command [(variable_name) @local (variable_assignment name: (variable_name) @local) @whole]) @_declaration
  (#match? @_declaration "^(local|declare|typeset)\\s+(-[^-gfFp\\s]+\\s+)*[^-\\s]")
  (#match? @local "[a-z]"))
