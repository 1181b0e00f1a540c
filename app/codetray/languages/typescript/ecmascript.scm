; What JavaScript and TypeScript share. It is not a language of the table.
(comment) @comment
(decorator) @attribute

(class_declaration name: (_) @name) @definition.class
(class name: (_) @name) @definition.class
(variable_declarator name: (identifier) @name value: (class !name)) @definition.class

(function_declaration name: (identifier) @name) @definition.function
(generator_function_declaration name: (identifier) @name) @definition.function
(method_definition name: (_) @name (#eq? @name "constructor")) @definition.constructor
(method_definition name: (_) @name) @definition.function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.function
(export_statement
  "default" @name
  value: [(arrow_function) (function_expression) (generator_function)]) @definition.function

; An arrow without a block is a callback in some options, more often than a method.
(pair
  key: (property_identifier) @name
  value: [(arrow_function body: (statement_block)) (function_expression)]) @definition.function

; module.exports = function name() {}
(assignment_expression
  left: (member_expression) @_target
  right: (function_expression name: (identifier) @name)
  (#eq? @_target "module.exports")) @definition.function
; Shape.prototype.area = function () {}
(assignment_expression
  left: (member_expression
    object: (member_expression object: (_) @path property: (property_identifier) @_prototype)
    property: (property_identifier) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#eq? @_prototype "prototype")) @definition.function
; exports.area = function () {}
(assignment_expression
  left: (member_expression object: (_) @_object property: (property_identifier) @name)
  right: [(arrow_function) (function_expression) (generator_function)]
  (#any-of? @_object "exports" "module.exports" "this")) @definition.function
; shapes.area = function () {}
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @path property: (property_identifier) @name) @_target
  right: [(arrow_function) (function_expression) (generator_function)]
  (#not-eq? @_target "module.exports")) @definition.function

(export_statement declaration: (_ (variable_declarator name: (identifier) @name) @definition.constant))
(program
  (_ (variable_declarator name: (identifier) @name value: (_) @_value) @definition.constant)
  (#not-match? @_value "^require\\("))
(program
  (expression_statement
    (assignment_expression
      left: (member_expression object: (_) @_object property: (property_identifier) @name)) @definition.constant)
  (#any-of? @_object "exports" "module.exports"))
