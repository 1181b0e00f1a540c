; inherits: c/definitions.scm

(template_declaration "template" @attribute parameters: (_) @attribute)
(template_declaration (requires_clause) @attribute)

(function_definition
  declarator: [
    (function_declarator declarator: [(field_identifier) (qualified_identifier) (destructor_name) (operator_name) (template_function)] @path)
    (_ (function_declarator declarator: [(field_identifier) (qualified_identifier) (operator_name) (template_function)] @path))
    (_ (_ (function_declarator declarator: [(field_identifier) (qualified_identifier)] @path)))
    (operator_cast "operator" @name)
  ]) @definition.function

(field_declaration
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)] @name)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))
  ]) @definition.prototype
(declaration declarator: (function_declarator declarator: [(destructor_name) (operator_name)] @name)) @definition.prototype

; Namespaces are left out, like packages in other languages: they would prefix every symbol.
(class_specifier name: (_) @path body: (_)) @definition.class
(struct_specifier name: [(template_type) (qualified_identifier)] @path body: (_)) @definition.struct
(alias_declaration name: (type_identifier) @name) @definition.type
(concept_definition name: (identifier) @name) @definition.interface

(declaration_list
  (declaration
    declarator: (init_declarator
      declarator: [(identifier) @name (_ declarator: (identifier) @name)])) @definition.constant)
(field_declaration (storage_class_specifier) declarator: (field_identifier) @name default_value: (_)) @definition.constant
