[(line_comment) (block_comment)] @comment

(class_declaration "interface" name: (identifier) @name) @definition.interface
(class_declaration name: (identifier) @name (enum_class_body)) @definition.enum
(class_declaration name: (identifier) @name) @definition.class
(object_declaration name: (identifier) @name) @definition.class
(companion_object name: (identifier) @name) @definition.class
(type_alias type: (identifier) @name) @definition.type

(secondary_constructor "constructor" @name) @definition.constructor
(anonymous_initializer "init" @name) @definition.constructor
(function_declaration name: (identifier) @name) @definition.function

(source_file (property_declaration (variable_declaration . (identifier) @name)) @definition.constant)
(class_body (property_declaration (variable_declaration . (identifier) @name)) @definition.property)
