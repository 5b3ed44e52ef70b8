"""Tables, and the wires that label them."""

from __future__ import annotations

import contextlib
import functools
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from ._errors import warn

if TYPE_CHECKING:
    import pandas as pd

    from ._process import Handle

Label = str | int | float
Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Wire:
    """One axis of a table."""

    name: str
    size: int
    spellings: tuple[str, ...] | None = field(default=None, repr=False)
    """The labels as the script has them, or None for a numbered wire."""
    loops: tuple[tuple[Wire, NDArray[np.intp]], ...] = field(default=(), repr=False, compare=False)
    """For the rounds of a record: the values of each loop's variable, and its position among them in each round."""

    @functools.cached_property
    def labels(self) -> Sequence[Label]:
        """The labels: numbers if all are written as numbers, as pandas would read them, and else strings."""
        if self.spellings is None:
            return range(self.size)
        with contextlib.suppress(ValueError):
            numbers = tuple(float(text) if "." in text or "e" in text else int(text) for text in self.spellings)
            if tuple(map(str, numbers)) == self.spellings:
                return numbers
        return self.spellings

    @functools.cached_property
    def _positions(self) -> dict[Label, int]:
        return {label: position for position, label in reversed(list(enumerate(self.labels)))}

    def position(self, label: Label) -> int:
        """Returns the position of a label. Where the labels are strings, a position stands for itself."""
        if self.spellings is not None and label in self._positions:
            return self._positions[label]
        if (self.spellings is None or self.labels is self.spellings) and label in range(self.size):
            return int(label)
        raise KeyError(f"{self.name} has no label {label!r}")


def _distinct(names: Sequence[str]) -> list[str]:
    """Adds a prime to a name for each time that it has come before, as sdc expects of an input."""
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "'"
        taken[name] = None
    return list(taken)


def _levels(wires: Sequence[Wire]) -> Iterator[tuple[Wire, NDArray[np.intp]]]:
    """Yields the wire of each level of an index, and its position in each row."""
    sizes = [wire.size for wire in wires]
    for i, wire in enumerate(wires):
        rows = np.tile(np.repeat(np.arange(wire.size), math.prod(sizes[i + 1 :])), math.prod(sizes[:i]))
        for level, positions in wire.loops:
            yield level, positions[rows]
        if not wire.loops:
            yield wire, rows


def indices(*sides: Sequence[Wire]) -> list[pd.Index[Any]]:
    """Returns an index for each of some lists of wires, with a level for each wire or variable of a loop."""
    import pandas as pd

    levels = [list(_levels(side)) for side in sides]
    names = iter(_distinct([wire.name for side in levels for wire, _ in side]))
    columns = [[pd.Index(wire.labels, name=next(names)).take(rows) for wire, rows in side] for side in levels]
    return [side[0] if len(side) == 1 else pd.MultiIndex.from_arrays(side) for side in columns]


class Table(NDArrayOperatorsMixin):
    """The value of a diagram, with one axis for each wire, inputs first. It cannot be changed.

    `np.asarray(table)` gives its entries, `table["rain", "wet"]` one of them, and `float(table)` that of a scalar.
    Arithmetic and comparisons are NumPy's, and give arrays.
    """

    __slots__ = ("_entries", "_handle", "_logs", "_session", "inputs", "outputs")

    def __init__(
        self, inputs: tuple[Wire, ...], outputs: tuple[Wire, ...], entries: Floats, logs: Floats | None = None
    ) -> None:
        self.inputs = inputs
        self.outputs = outputs
        self._entries = entries
        self._logs = logs  # only if some entry is outside the range of a float
        self._handle: Handle | None = None
        self._session: Handle | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Table, (self.inputs, self.outputs, self._entries, self._logs)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple([wire.size for wire in self.inputs + self.outputs])

    def to_numpy(self) -> Floats:
        """Returns the entries, read-only. One that is outside the range of a float becomes 0 or infinite."""
        if self._logs is not None and (not self._entries.any() or np.isinf(self._entries).any()):
            warn("this table is outside the range of a float, so its entries become 0 or infinite; logs() keeps them")
        return self._entries.reshape(self.shape)

    def logs(self) -> Table:
        """Returns the natural logarithm of each entry, which is right even for a likelihood of 1e-4000."""
        with np.errstate(divide="ignore"):
            return Table(self.inputs, self.outputs, np.log(self._entries) if self._logs is None else self._logs)

    def to_pandas(self) -> Any:
        """Returns a DataFrame with a row for each input and a column for each output.

        With wires on one side only it is a Series, and with none a float. A record is indexed by its loops' variables.
        """
        import pandas as pd

        entries = self.to_numpy().flatten()
        if self.inputs and self.outputs:
            rows, columns = indices(self.inputs, self.outputs)
            return pd.DataFrame(entries.reshape(len(rows), len(columns)), rows, columns)
        if self.inputs or self.outputs:
            return pd.Series(entries, indices(self.inputs + self.outputs)[0])
        return float(entries[0])

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return self.to_numpy().astype(dtype or np.float64, copy=bool(copy))

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        if any(isinstance(target, Table) for target in options.get("out", ())):
            del options["out"]  # so `x += 1` names a new array
        return getattr(ufunc, method)(*(x.to_numpy() if isinstance(x, Table) else x for x in operands), **options)

    def __format__(self, form: str) -> str:
        return format(float(self), form) if form else str(self)

    def __len__(self) -> int:
        return len(self.to_numpy())

    def __float__(self) -> float:
        return float(self.to_numpy().item())

    def __bool__(self) -> bool:
        return bool(self.to_numpy())

    def __iter__(self) -> Iterator[Any]:
        return iter(self.to_numpy())

    def __getitem__(self, labels: Label | tuple[Label, ...]) -> float:
        wires, labels = self.inputs + self.outputs, labels if isinstance(labels, tuple) else (labels,)
        if len(labels) != len(wires):
            raise KeyError(f"an entry of {self._type()} has one label for each wire: {len(wires)}, not {len(labels)}")
        return float(self.to_numpy()[tuple(map(Wire.position, wires, labels))])

    def _type(self) -> str:
        return " -> ".join(" * ".join(wire.name for wire in side) or "1" for side in (self.inputs, self.outputs))

    def __repr__(self) -> str:
        most = 10
        rows = itertools.product(*(wire.labels[:most] for wire in self.inputs + self.outputs))
        entries = [f"{x:.6g}" for x in self._entries[:most]]
        for i, log in enumerate(() if self._logs is None else self._logs[:most]):
            if 700 < abs(log) < math.inf:
                entries[i] = f"exp({log:.6g})"
        shown = [(" ".join(map(str, row)) + ": " if row else "") + x for x, row in zip(entries, rows, strict=False)]
        return f"<Table {self._type()} {{{', '.join(shown)}{', …' if self._entries.size > most else ''}}}>"

    def _repr_html_(self) -> str | None:
        return html_of(self) if self.shape and self._logs is None else None


def html_of(result: Any) -> str | None:
    """Shows a result in a notebook as pandas would, if that is installed."""
    try:
        import pandas as pd
    except ImportError:
        return None
    frame = result.to_pandas()
    return str((frame.to_frame("") if isinstance(frame, pd.Series) else frame).to_html(max_rows=30, max_cols=20))
