(comment) @comment

(function_declaration name: (_) @path) @definition.function
(assignment_statement
  (variable_list . name: [(identifier) (dot_index_expression)] @path)
  (expression_list . value: (function_definition))) @definition.function
(field name: (identifier) @name value: (function_definition)) @definition.function

(chunk
  [
    (assignment_statement (variable_list . name: [(identifier) (dot_index_expression)] @path) (expression_list) @_value)
    (variable_declaration (assignment_statement (variable_list . name: (identifier) @path) (expression_list) @_value))
  ] @definition.constant
  (#not-match? @_value "^require\\b"))
