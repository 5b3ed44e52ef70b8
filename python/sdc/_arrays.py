"""Turns values into arrays for sdc, which alone decides what they mean. internal/pipe/request.go reads them."""

from __future__ import annotations

import functools
import json
import numbers
import os
import struct
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error
from ._gaussians import Gaussians
from ._process import Bytes
from ._table import Table

REALS, INTEGERS, TRUTHS = range(3)
_KINDS = {"f": REALS, "i": INTEGERS, "u": INTEGERS, "b": TRUTHS}
_EXACT = 2**53  # a greater integer, such as a long id, is not itself as a float

pack_number = struct.Struct("=d").pack


@dataclass
class Column:
    """Numbers; or labels; or both, and then each number is an index into the labels."""

    numbers: NDArray[Any] | None = None
    kind: int = REALS
    labels: list[str] | None = None

    def describe(self, parts: list[Bytes]) -> dict[str, object]:
        count = 0 if self.numbers is None else self.numbers.size
        if self.numbers is not None:
            parts.append(_bytes(self.numbers))
        return {"count": count, "kind": self.kind, "labels": self.labels}


@dataclass
class Array:
    values: Column
    shape: tuple[int, ...]
    levels: list[tuple[int, str, Column]] = field(default_factory=list)
    """The axis, the name and the labels of each level of an index."""


def encode(name: str, value: object, parts: list[Bytes]) -> str:
    """Returns the fields in JSON that describe a value, and adds its numbers to the parts."""
    # The arguments of a call in a loop are most often of the first three kinds.
    if type(value) is str:
        return _label_fields(value)
    if type(value) is float or (type(value) is int and -_EXACT <= value <= _EXACT):
        parts.append(pack_number(value))
        return _number_fields((), 1, REALS if type(value) is float else INTEGERS)
    try:
        if type(value) in (np.ndarray, list, tuple) or isinstance(value, np.generic):
            plain = np.asarray(value)
            if _fits_floats(plain):
                parts.append(_bytes(plain))
                return _number_fields(plain.shape, plain.size, _KINDS[plain.dtype.kind])
        array = _array(value)
    except (TypeError, ValueError) as error:
        raise Error(f"cannot set {name}: {error}") from None
    fields = array.values.describe(parts) | {"shape": array.shape}
    fields["levels"] = [labels.describe(parts) | {"axis": axis, "name": of} for axis, of, labels in array.levels]
    return json.dumps(fields)[1:-1]


@functools.lru_cache(maxsize=4096)
def _label_fields(label: str) -> str:
    return json.dumps({"labels": [label]})[1:-1]


@functools.lru_cache(maxsize=4096)
def _number_fields(shape: tuple[int, ...], count: int, kind: int) -> str:
    return json.dumps({"shape": shape, "count": count, "kind": kind})[1:-1]


def _fits_floats(array: NDArray[Any]) -> bool:
    """Whether an array is of numbers that stay themselves as floats."""
    kind = _KINDS.get(array.dtype.kind)
    if kind == INTEGERS and array.size:
        return bool(array.min() >= -_EXACT and array.max() <= _EXACT)
    return kind is not None


def _bytes(numbers: NDArray[Any]) -> Bytes:
    floats = np.ascontiguousarray(numbers, np.float64)
    return floats.tobytes() if floats.size < 4096 else floats.data.cast("B")


def _array(value: Any) -> Array:
    pd = sys.modules.get("pandas")  # no value is of its types unless it has been imported
    if isinstance(value, Table):
        wires = enumerate(value.inputs + value.outputs)
        levels = [(i, w.name, Column(labels=list(w.spellings or ()))) for i, w in wires if not w.loops]
        return Array(Column(value.to_numpy()), value.shape, [level for level in levels if level[2].labels])
    if isinstance(value, Gaussians):
        raise TypeError("Gaussians can be given only to a function of the session that made them")
    if isinstance(value, Mapping):
        return _mapping(value)
    if pd and isinstance(value, pd.DataFrame):
        if not all(dtype.kind in _KINDS for dtype in value.dtypes):
            raise TypeError("a DataFrame must be all numbers: pick one column, or move the labels by set_index")
        entries = Column(value.to_numpy(np.float64, na_value=np.nan))
        return Array(entries, value.shape, [*_levels(0, value.index), *_levels(1, value.columns)])
    if pd and isinstance(value, pd.Series):
        column = _pandas_column(value)
        return Array(column, value.shape, list(_levels(0, value.index)) if column.labels is None else [])
    if pd and isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return Array(_pandas_column(pd.Series(value)), value.shape)
    if isinstance(value, np.ma.MaskedArray):
        value = np.where(np.ma.getmaskarray(value), np.array(None), value.data)
    plain = np.asarray(value)
    if _fits_floats(plain):
        return Array(Column(plain, _KINDS[plain.dtype.kind]), plain.shape)
    if plain.dtype.kind in "cmMV":
        raise TypeError(f"it takes real numbers or labels, not {plain.dtype}")
    return Array(_column(np.asarray(value, dtype=object).ravel().tolist()), plain.shape)


def _is_missing(item: object) -> bool:
    return item is None or item is getattr(sys.modules.get("pandas"), "NA", None) or bool(item != item)


def _column(items: Sequence[Any]) -> Column:
    """Returns numbers if all the items that are not missing are numbers, and else labels."""
    present = [None if _is_missing(item) else item for item in items]
    types = set(map(type, present)) - {type(None)}
    for of in types:
        if not issubclass(of, str | os.PathLike | numbers.Real | Decimal | np.bool_):
            raise TypeError(f"it takes numbers or labels, not {of.__name__}")
    is_long = any(isinstance(item, int) and abs(item) > _EXACT for item in present)
    if is_long or any(issubclass(of, str | os.PathLike) for of in types):
        return Column(labels=["" if item is None else str(item) for item in present])
    kind = INTEGERS if all(issubclass(of, numbers.Integral) for of in types) else REALS
    return Column(np.array(present, dtype=np.float64), TRUTHS if types and types <= {bool, np.bool_} else kind)


def _pandas_column(series: Any) -> Column:
    kind = _KINDS.get(series.dtype.kind)
    if kind is not None:
        floats = series.to_numpy(np.float64, na_value=np.nan)
        if kind != INTEGERS or not (np.abs(floats) >= _EXACT).any():
            return Column(floats, kind)
    categories = series.astype("category").array  # sorted, unless they have an order of their own
    distinct = _column(categories.categories.tolist())
    if distinct.numbers is None:
        return Column(categories.codes, labels=distinct.labels)
    return Column(np.append(distinct.numbers, np.nan)[categories.codes], distinct.kind)


def _levels(axis: int, index: Any) -> Iterator[tuple[int, str, Column]]:
    """Yields the levels of an index, unless it only counts its rows."""
    counts_rows = index.name is None and index.equals(sys.modules["pandas"].RangeIndex(len(index)))
    for level in range(0 if counts_rows else index.nlevels):
        labels = index.get_level_values(level)
        try:
            column = _pandas_column(labels)
        except TypeError:  # such as dates, which do no harm to data, since that ignores its index
            column = Column(labels=[str(label) for label in labels])
        yield axis, str(labels.name or ""), column


def _leaves(value: object, key: tuple[object, ...]) -> Iterator[tuple[tuple[object, ...], object]]:
    if isinstance(value, Mapping):
        for part, inner in value.items():
            yield from _leaves(inner, key + (part if isinstance(part, tuple) else (part,)))
    else:
        yield key, value


def _mapping(value: Mapping[object, object]) -> Array:
    """Returns a dict of numbers, of lists or of dicts as an array with a level for each part of its keys."""
    leaves = list(_leaves(value, ()))
    if len({len(key) for key, _ in leaves}) != 1:
        raise ValueError("a dict needs some entries, each with the same number of labels")
    entries = np.array([leaf for _, leaf in leaves], dtype=np.float64)
    keys = zip(*(key for key, _ in leaves), strict=True)
    return Array(Column(entries), entries.shape, [(0, "", _column(labels)) for labels in keys])
