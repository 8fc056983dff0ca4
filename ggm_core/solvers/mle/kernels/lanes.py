"""Eight numbers that a kernel holds in the processor's vector registers.

Numba vectorises only an innermost loop, and passes its results through memory. That is several times too
slow for a triangular solve. LLVM maps these operations to whatever vectors the processor has.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 8
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_FUSED = ("contract",)
# Callers leave out an intrinsic's first argument, which a type checker cannot know.
_operation: Callable[..., Any] = intrinsic


class _Lanes(types.Type):
    pass


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_lanes = _Lanes("lanes")


def _address(context: Any, builder: Any, kind: Any, array: Any, place: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [place]), _VECTOR.as_pointer())


@_operation
def load(_: Any, array: Any, place: Any) -> Any:
    """The numbers of a contiguous array from the flat ``place`` on."""

    def build(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, array, *values), align=8)

    return _lanes(array, types.int64), build


@_operation
def store(_: Any, array: Any, place: Any, numbers: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, array, *values[:2]), align=8)

    return types.void(array, types.int64, _lanes), build


@_operation
def spread(_: Any, number: Any) -> Any:
    """The same number in every lane."""

    def build(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), values[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float64), build


@_operation
def times(_: Any, a: Any, b: Any) -> Any:
    def build(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.fmul(*values)

    return _lanes(_lanes, _lanes), build


@_operation
def less(_: Any, total: Any, a: Any, b: Any) -> Any:
    """total − a·b."""

    def build(_context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.fsub(values[0], builder.fmul(*values[1:], flags=_FUSED), flags=_FUSED)

    return _lanes(_lanes, _lanes, _lanes), build
