[(line_comment) (block_comment)] @comment
(attribute_item) @attribute

(struct_item name: (type_identifier) @name) @definition.struct
(union_item name: (type_identifier) @name) @definition.struct
(enum_item name: (type_identifier) @name) @definition.enum
(trait_item name: (type_identifier) @name) @definition.trait
(mod_item name: (identifier) @name body: (_)) @definition.module

; A `type` in an impl block only fills in a trait's blank.
(source_file (type_item name: (type_identifier) @name) @definition.type)
(mod_item body: (_ (type_item name: (type_identifier) @name) @definition.type))

(impl_item
  type: [
    (type_identifier) @name
    (primitive_type) @name
    (scoped_type_identifier name: (type_identifier) @name)
    (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (type_identifier) @name)])
    (reference_type type: [(type_identifier) @name (primitive_type) @name (generic_type type: (type_identifier) @name)])
    (dynamic_type trait: (type_identifier) @name)
    [(tuple_type) (unit_type) (array_type)] @name
  ]) @definition.extension

(function_item name: (identifier) @name) @definition.function
(function_signature_item name: (identifier) @name) @definition.prototype
(macro_definition name: (identifier) @name) @definition.macro

(const_item name: (identifier) @name) @definition.constant
(static_item name: (identifier) @name) @definition.constant
