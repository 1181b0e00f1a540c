; A category or a class extension adds to a class that is declared elsewhere.
(class_interface "@interface" . (identifier) @name "(") @definition.extension
(class_implementation "@implementation" . (identifier) @name "(") @definition.extension
(class_interface "@interface" . (identifier) @name) @definition.class
(class_implementation "@implementation" . (identifier) @name) @definition.class
(protocol_declaration "@protocol" . (identifier) @name) @definition.interface

; A method is named by the first word of its selector.
(method_definition [(method_type) "-" "+"] . (identifier) @name) @definition.method
(method_declaration [(method_type) "-" "+"] . (identifier) @name) @definition.prototype

(property_declaration
  (struct_declaration
    (struct_declarator [
      (identifier) @name
      (_ declarator: (identifier) @name)
      (_ declarator: (_ declarator: (identifier) @name))
      (function_declarator declarator: (parenthesized_declarator (_ declarator: (identifier) @name)))
      (_ (function_declarator declarator: (parenthesized_declarator (_ declarator: (identifier) @name))))
    ]))) @definition.property
(instance_variable
  (struct_declaration (struct_declarator [(identifier) @name (_ declarator: (identifier) @name)]))) @definition.variable

(enumerator name: (identifier) @name) @definition.constant

; inherits: c/definitions.scm
