[(comment) (documentation_comment)] @comment
(annotation) @attribute

(class_definition name: (identifier) @name) @definition.class
(class_definition (mixin_application_class . (identifier) @name)) @definition.class
(mixin_declaration (identifier) @name) @definition.trait
(enum_declaration name: (identifier) @name) @definition.enum
(enum_constant name: (identifier) @name) @definition.constant
; An extension that has a name can be imported and applied by it.
(extension_declaration name: (identifier) @name) @definition.class
(extension_declaration !name class: (type_identifier) @name) @definition.extension
(extension_type_declaration name: (identifier) @name) @definition.class
(representation_declaration name: (identifier) @name) @definition.property
(type_alias "typedef" . (type_identifier) @name "=") @definition.type
(type_alias (type_identifier) @name . (type_parameters)? . (formal_parameter_list)) @definition.type

; The grammar puts a body beside its signature, with no node around the two.
((method_signature
  [
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  ]) @definition.constructor
  . (function_body) @body)
(declaration
  [
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (constant_constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
    (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))
  ]) @definition.constructor

((method_signature [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @definition.property
  . (function_body) @body)
(declaration [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @definition.property
((method_signature
  [(function_signature name: (_) @name) (operator_signature "operator" . _ @name)]) @definition.function
  . (function_body) @body)
(declaration
  [(function_signature name: (_) @name) (operator_signature "operator" . _ @name)]) @definition.prototype

([
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name)
] @definition.function
  . (function_body) @body)
(program (function_signature name: (_) @name) @definition.prototype)

(declaration (static_final_declaration_list (_ . (identifier) @name))) @definition.constant
(declaration (initialized_identifier_list (_ . (identifier) @name))) @definition.property
(program (static_final_declaration_list (_ . (identifier) @name) @definition.constant))
(program (initialized_identifier_list (_ . (identifier) @name) @definition.constant))
