(call_expression function: (identifier) @calls)
(generic_function function: (identifier) @calls)
; A method may be called without brackets, or like an operator.
(field_expression field: (identifier) @method_call)
(infix_expression operator: (identifier) @method_call)
(instance_expression [(type_identifier) (stable_type_identifier) (generic_type)] @instantiates)
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @extends)
