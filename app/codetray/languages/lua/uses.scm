(function_call name: (identifier) @calls)
(function_call name: (dot_index_expression field: (identifier) @method_call))
(function_call name: (method_index_expression method: (identifier) @method_call))
