; The grammar's own sections miss underlined headings, so a section is given by its heading alone.
(section (atx_heading heading_content: (inline) @name) @definition.section)
(section (setext_heading heading_content: (paragraph (inline) @name)) @definition.section)

; A paragraph of badges or images says nothing about the file.
(section (paragraph) @opening (#not-match? @opening "^(\\[?!\\[|<)"))
(section (html_block) @comment (#match? @comment "^<!--"))
