"""A Numba type for one vector register of float32, so that a kernel written like scalar code runs on every lane.

Numba's own vectoriser cannot keep a tile of sums in registers, and BLAS is slow on products only ten columns wide.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import extending, njit, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

LANES = 16 if binding.get_host_cpu_features().get("avx512f") else 8

Lanes = Any
"""Exists only in compiled code. It has +, -, * and /, lane by lane."""

kernel = njit(cache=True, nogil=True, error_model="numpy")
intrinsic: Any = extending.intrinsic  # its stubs count the typing context among the arguments


class _LanesType(types.Type):
    """Numba tells types apart by their class."""


_TYPE, _VECTOR = _LanesType("Lanes"), ir.VectorType(ir.FloatType(), LANES)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def aligned_zeros(*shape: int) -> np.ndarray:
    """A float32 array that starts on a 64-byte cache line, since a load that straddles two costs double."""
    size = math.prod(shape)
    spare = np.zeros(size + 16, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][:size].reshape(shape)


@intrinsic
def as_lanes(_: Any, floats: Any) -> Any:
    """View a contiguous float32 array of shape (..., LANES) as an array of lanes of shape (...)."""
    viewed = types.Array(_TYPE, floats.ndim - 1, "C", aligned=False)

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        source = context.make_array(floats)(context, builder, arguments[0])
        view = context.make_array(viewed)(context, builder)
        shape, strides = (cgutils.unpack_tuple(builder, axes)[:-1] for axes in (source.shape, source.strides))
        data = builder.bitcast(source.data, view.data.type)
        context.populate_array(
            view, data=data, shape=shape, strides=strides, itemsize=4 * LANES, meminfo=source.meminfo
        )
        context.nrt.incref(builder, viewed, view._getvalue())
        return view._getvalue()

    return viewed(floats), generate


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _TYPE(types.float32), generate


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
        add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{LANES}f32")
        return builder.call(add_up, [ir.FloatType()(-0.0), *arguments], fastmath=["reassoc"])

    return types.float32(_TYPE), generate


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    return _TYPE(_TYPE, _TYPE), lambda _, builder, __, ab: builder.select(builder.fcmp_ordered(">", *ab), *ab)


@intrinsic
def prefetch(_: Any, lanes: Any, row: Any, column: Any) -> Any:
    """Ask for lanes[row, column] to be brought into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        array = context.make_array(lanes)(context, builder, arguments[0])
        address = cgutils.get_item_pointer(context, builder, lanes, array, arguments[1:])
        for_reading, to_second_level, as_data = map(ir.IntType(32), (0, 2, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[ir.IntType(32)] * 3])
        fetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(fetch, [address, for_reading, to_second_level, as_data])

    return types.none(lanes, types.intp, types.intp), generate


def _define(operation: Callable, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        # "contract" lets a product and a sum become one instruction.
        return _TYPE(_TYPE, _TYPE), lambda _, builder, __, ab: getattr(builder, instruction)(*ab, flags=["contract"])

    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _TYPE else None)


_define(operator.add, "fadd")
_define(operator.iadd, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


@kernel
def exp(x: Lanes) -> Lanes:
    """Good to a few parts in a million for x in [-40, 0]: the Taylor series of exp(x / 32), squared five times."""
    result = spread(1.0)
    for term in range(13, 0, -1):
        result = spread(1.0) + x * spread(1 / (32 * term)) * result
    for _ in range(5):
        result = result * result
    return result
