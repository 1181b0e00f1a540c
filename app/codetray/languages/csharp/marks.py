"""The names by which the C# extractor tells the resolver what facts have no field for."""

# A hidden child with one of these names marks a partial type or an extension method.
PARTIAL = "<partial>"
EXTENSION = "<extension>"

ATTRIBUTE = "Attribute"  # `[Route]` means `RouteAttribute`, even where there is a `Route`.
