(comment) @comment
; A Sorbet signature.
(call !receiver method: (identifier) @_method block: (_) (#eq? @_method "sig")) @attribute

(class name: (_) @path) @definition.class
(module name: (_) @path) @definition.module

(method name: (_) @name (#eq? @name "initialize")) @definition.constructor
(method name: (_) @name) @definition.function
(singleton_method name: (_) @name) @definition.function

(assignment left: (constant) @name) @definition.constant
