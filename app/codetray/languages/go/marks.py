"""What Go's extractor tells its resolver beyond the common facts.

The `marks` of a method are its signature, such as `[]byte->int;error`, and those of a struct or an interface
are the types that it embeds, as they are written.
"""

from codetray.graph.facts import INSTANCE

RESULTS = "->"  # What stands between a signature's parameters and its results.
NEXT = ";"  # What stands between two of them.
ANY_TYPE = "?"  # A type parameter, or whatever else cannot be compared.
CONTAINER = "<container>"  # The mark of a type that is a map, a slice or an array.
KEY = "key"  # The mark of a name before a colon in a literal, which is a field unless the literal is a map.
CONCRETE = f".{INSTANCE}.{INSTANCE}"  # How the chain of another package's type ends if it is no interface.
