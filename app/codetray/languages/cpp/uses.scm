; inherits: c/uses.scm

(call_expression function: [(qualified_identifier) (template_function)] @calls)
(call_expression function: (field_expression field: [(template_method) (qualified_identifier)] @method_call))
(new_expression type: [(type_identifier) (qualified_identifier) (template_type)] @instantiates)
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @extends)
