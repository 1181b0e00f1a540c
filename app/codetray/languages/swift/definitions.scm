[(comment) (multiline_comment)] @comment

(class_declaration declaration_kind: "extension" name: (_) @path) @definition.extension
(class_declaration declaration_kind: "struct" name: (_) @name) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name) @definition.enum
(class_declaration name: (type_identifier) @name) @definition.class
(protocol_declaration name: (type_identifier) @name) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type

(init_declaration "init" @name) @definition.constructor
(deinit_declaration "deinit" @name) @definition.function
(subscript_declaration "subscript" @name) @definition.function
(function_declaration name: (simple_identifier) @name) @definition.function
; An operator. The grammar labels return types `name` too, hence the test.
(function_declaration name: _ @name (#match? @name "^[-+*/=<>!&|^~%?.]+$")) @definition.function
(protocol_function_declaration name: (simple_identifier) @name) @definition.prototype

(source_file (property_declaration name: (pattern (simple_identifier) @name)) @definition.constant)
(class_body (property_declaration name: (pattern (simple_identifier) @name)) @definition.property)
(enum_class_body (property_declaration name: (pattern (simple_identifier) @name)) @definition.property)
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @definition.property
