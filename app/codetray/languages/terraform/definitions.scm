(comment) @comment

(config_file (body
  (block (identifier) @_block . [(identifier) @path (string_lit (template_literal) @path)] . [(identifier) @name (string_lit (template_literal) @name)]
    (#eq? @_block "resource")) @definition.resource))
(config_file (body
  (block (identifier) @_block . [(identifier) @path (string_lit (template_literal) @path)] . [(identifier) @name (string_lit (template_literal) @name)]
    (#eq? @_block "data") (#set! owner "data")) @definition.data))
(config_file (body
  (block (identifier) @_block . [(identifier) @path (string_lit (template_literal) @path)] . [(identifier) @name (string_lit (template_literal) @name)]
    (#eq? @_block "ephemeral") (#set! owner "ephemeral")) @definition.resource))

(config_file (body
  (block . (identifier) @_block . [(identifier) @name (string_lit (template_literal) @name)]
    (#eq? @_block "variable") (#set! owner "var")) @definition.variable))
(config_file (body
  (block . (identifier) @path . [(identifier) @name (string_lit (template_literal) @name)]
    (#eq? @path "output")) @definition.output))
(config_file (body
  (block . (identifier) @path . [(identifier) @name (string_lit (template_literal) @name)]
    (#eq? @path "module")) @definition.module))

(block . (identifier) @_block (body (attribute . (identifier) @name) @definition.constant)
  (#eq? @_block "locals") (#set! owner "local"))
