(comment) @comment
(decorator) @attribute
(module . (comment)* . (expression_statement (string) @opening))

(class_definition
  name: (identifier) @name
  body: (block . (expression_statement (string) @doc))) @definition.class
(class_definition name: (identifier) @name) @definition.class

(function_definition
  name: (identifier) @name
  body: (block . (expression_statement (string) @doc))) @definition.function
(function_definition name: (identifier) @name) @definition.function

(module (type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition.type)
(module (expression_statement (assignment left: (identifier) @name right: (lambda))) @definition.function)
(module (expression_statement (assignment left: (identifier) @name)) @definition.constant)
