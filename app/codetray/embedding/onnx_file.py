"""What an ONNX file says about itself, read without running it."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any, NamedTuple

from codetray.embedding.encoder import POOLED_OUTPUT
from codetray.embedding.model import ModelError


class OnnxFile(NamedTuple):
    """The files that hold a model's external weights, relative to it, and whether it does its own pooling."""

    data_files: list[PurePosixPath]
    is_pooled: bool


def read_onnx(path: Path) -> OnnxFile:
    if path.suffix == ".ort":  # This is onnxruntime's own format, which always holds its weights.
        return OnnxFile([], False)
    import onnx

    try:
        model = onnx.load(path, "protobuf", load_external_data=False)
    except OSError:
        raise
    except Exception as error:  # protobuf has errors of its own.
        raise ModelError(f"it does not run: {path.name} is not an ONNX model ({error})") from None
    locations = sorted(set(_locations(model)))
    for location in map(PureWindowsPath, locations):  # Windows has the most ways to leave a folder.
        if location.anchor or ".." in location.parts:
            raise ModelError(f"it keeps weights outside its folder, in {location.as_posix()}")
    outputs = model.graph.output
    is_pooled = any(one.name == POOLED_OUTPUT for one in outputs) or any(
        len(first.type.tensor_type.shape.dim) == 2 for first in outputs[:1]
    )
    return OnnxFile(list(dict.fromkeys(map(PurePosixPath, locations))), is_pooled)


def _locations(message: Any) -> Iterator[str]:
    """Yield the file of each external tensor, which may also be in an attribute, a subgraph or a function."""
    if message.DESCRIPTOR.name == "TensorProto":
        if message.data_location == message.EXTERNAL:
            yield from (entry.value for entry in message.external_data if entry.key == "location")
        return
    for field, value in message.ListFields():
        # Most of a graph's messages describe shapes, and hold no tensor.
        if field.message_type and field.message_type.name != "ValueInfoProto":
            for part in value if isinstance(value, Sequence) else [value]:
                yield from _locations(part)
