; C++ inherits this file. Each `(_ ...)` around a declarator is a pointer, a reference or an array.
(comment) @comment

(function_definition
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (_ (function_declarator declarator: (identifier) @name))
    (_ (_ (function_declarator declarator: (identifier) @name)))
  ]) @definition.function

(declaration
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (_ (function_declarator declarator: (identifier) @name))
    (_ (_ (function_declarator declarator: (identifier) @name)))
  ]) @definition.prototype

(preproc_function_def name: (identifier) @name) @definition.macro
; A #define with no value is an include guard or a switch.
(preproc_def name: (identifier) @name value: (_)) @definition.constant

(struct_specifier name: (type_identifier) @name body: (_)) @definition.struct
(union_specifier name: (type_identifier) @name body: (_)) @definition.struct
(enum_specifier name: (type_identifier) @name body: (_)) @definition.enum

(type_definition
  declarator: [
    (type_identifier) @name
    (_ declarator: (type_identifier) @name)
    (function_declarator declarator: (parenthesized_declarator (_ (type_identifier) @name)))
    (_ (function_declarator declarator: (parenthesized_declarator (_ (type_identifier) @name))))
  ]) @definition.type

(translation_unit
  (declaration
    declarator: (init_declarator
      declarator: [
        (identifier) @name
        (_ declarator: (identifier) @name)
        (_ declarator: (_ declarator: (identifier) @name))
      ])) @definition.constant)
