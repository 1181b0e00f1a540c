(comment) @comment

(function_declaration name: (identifier) @name) @definition.function
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @path
        (generic_type type: (type_identifier) @path)
        (pointer_type [(type_identifier) @path (generic_type type: (type_identifier) @path)])
      ]))
  name: (field_identifier) @name) @definition.function
(method_elem name: (field_identifier) @name) @definition.prototype

(type_spec name: (type_identifier) @name type: (struct_type)) @definition.struct
(type_spec name: (type_identifier) @name type: (interface_type)) @definition.interface
(type_spec name: (type_identifier) @name) @definition.type
(type_alias name: (type_identifier) @name) @definition.type

; A `const ( ... )` group is one span with many names, so that it stays together.
(source_file (const_declaration (const_spec (identifier) @name)) @definition.constant)
(source_file
  (var_declaration [
    (var_spec name: (identifier) @name)
    (var_spec_list (var_spec name: (identifier) @name))
  ]) @definition.constant)
