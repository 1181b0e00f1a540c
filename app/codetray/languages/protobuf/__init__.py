"""Protocol Buffers, linked by name. No grammar for it has wheels for every system."""

from codetray.languages.spec import Language

LANGUAGE = Language(
    "protobuf",
    extensions="proto",
    aliases="proto2 proto3 grpc",
    reader="codetray.languages.protobuf.reading:read",
    version=3,
)
