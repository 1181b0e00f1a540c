; inherits: typescript/ecmascript.scm

(abstract_class_declaration name: (type_identifier) @name) @definition.class
(interface_declaration name: (type_identifier) @name) @definition.interface
(enum_declaration name: (identifier) @name) @definition.enum
(type_alias_declaration name: (type_identifier) @name) @definition.type
(internal_module name: (_) @path) @definition.module
(module name: [(identifier) @name (string (string_fragment) @name)]) @definition.module

(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)]) @definition.function
(function_signature name: (identifier) @name) @definition.prototype
(method_signature name: (_) @name) @definition.prototype
(abstract_method_signature name: (_) @name) @definition.prototype
(ambient_declaration (_ (variable_declarator name: (identifier) @name) @definition.constant))
