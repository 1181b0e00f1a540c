; Any bare name is a call, unless it is a local.
(identifier) @calls
(call receiver: (_) method: (identifier) @method_call)
(call receiver: [(constant) (scope_resolution)] @instantiates method: (identifier) @_new (#eq? @_new "new"))
(superclass [(constant) (scope_resolution)] @extends)
(call
  !receiver
  method: (identifier) @_mixin
  arguments: (argument_list [(constant) (scope_resolution)] @implements)
  (#any-of? @_mixin "include" "extend" "prepend"))

(method name: (identifier) @skip)
(singleton_method name: (identifier) @skip)
(setter name: (identifier) @skip)

(assignment left: (identifier) @local)
(operator_assignment left: (identifier) @local)
(left_assignment_list (identifier) @local)
(exception_variable (identifier) @local)
(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(lambda_parameters (identifier) @local)
(destructured_parameter (identifier) @local)
(optional_parameter name: (identifier) @local)
(keyword_parameter name: (identifier) @local)
(splat_parameter name: (identifier) @local)
(hash_splat_parameter name: (identifier) @local)
(block_parameter name: (identifier) @local)
