"""Short vectors that compiled code keeps in registers, where numba's own loops go through memory.

LLVM maps them to whichever vector instructions the processor has. numba's cache misses an edit
here: delete `__pycache__` after one.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

VECTOR_BYTES = 64  # 16 lanes of float32, or 8 of float64

# Callers leave out the first argument, which numba supplies.
_instruction: Callable[[Any], Callable[..., Any]] = intrinsic


class _Lanes(types.Type):
    def __init__(self, dtype: types.Float) -> None:
        self.dtype, self.count = dtype, 8 * VECTOR_BYTES // dtype.bitwidth
        super().__init__(f"{self.count} x {dtype}")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.count))


@_instruction
def zeros(_: Any, like: Any) -> Any:
    """Lanes of an array's type."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.get_value_type(signature.return_type)(None)

    return _Lanes(like.dtype)(like), generate


@_instruction
def load(_: Any, array: Any, at: Any) -> Any:
    """The lanes that start at array.flat[at], in a C-contiguous array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=1)

    return _Lanes(array.dtype)(array, at), generate


@_instruction
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=1)

    return types.none(array, at, lanes), generate


@_instruction
def add_scaled(_: Any, total: Any, factor: Any, lanes: Any) -> Any:
    """total + factor · lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        total, factor, lanes = arguments
        factors = lanes.type(None)
        for lane in range(lanes.type.count):
            factors = builder.insert_element(factors, factor, ir.IntType(32)(lane))
        product = builder.fmul(factors, lanes, flags=["contract"])
        return builder.fadd(total, product, flags=["contract"])

    return lanes(total, lanes.dtype, lanes), generate


def _address(context: Any, builder: Any, kind: Any, array: Any, at: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [at])
    return builder.bitcast(first, context.get_value_type(_Lanes(kind.dtype)).as_pointer())
