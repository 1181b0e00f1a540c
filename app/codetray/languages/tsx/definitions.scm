; inherits: typescript/definitions.scm
