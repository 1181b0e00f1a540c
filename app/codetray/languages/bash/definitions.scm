(comment) @comment

(function_definition name: (word) @name) @definition.function

; A script's top level is also its main function, so only capitals mark a constant.
(program
  [
    (variable_assignment name: (variable_name) @name)
    (declaration_command (variable_assignment name: (variable_name) @name))
  ] @definition.constant
  (#match? @name "^[A-Z][A-Z0-9_]*$"))
