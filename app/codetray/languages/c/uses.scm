(call_expression function: (identifier) @calls)
(call_expression function: (field_expression field: (field_identifier) @method_call))
