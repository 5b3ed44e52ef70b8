"""The kinds of result, other than tables."""

from __future__ import annotations

import bisect
import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ._table import Floats, Table, Wire, html_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Stack:
    """The posteriors of some variables on one wire, with a row for each."""

    wire: Wire
    entries: Floats
    logs: Floats | None


class Marginals(Mapping[str, Table]):
    """The posterior of each variable of a model, by names such as "s[1]".

    If they are `approximate`, `cuts` counts the wires that were cut, and `converged` says whether the messages settled.
    """

    def __init__(
        self,
        names: Sequence[str],
        stacks: Sequence[Stack],
        log_evidence: float,
        approximate: bool,
        converged: bool,
        cuts: int,
    ) -> None:
        self.log_evidence = log_evidence
        self.approximate = approximate
        self.converged = converged
        self.cuts = cuts
        self._names = names
        self._stacks = stacks
        self._starts = list(itertools.accumulate((len(stack.entries) for stack in stacks), initial=0))

    @functools.cached_property
    def _rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self._names)}

    def __len__(self) -> int:
        return len(self._names)

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __getitem__(self, name: str) -> Table:
        at = bisect.bisect(self._starts, self._rows[name]) - 1
        stack, row = self._stacks[at], self._rows[name] - self._starts[at]
        return Table((), (stack.wire,), stack.entries[row], None if stack.logs is None else stack.logs[row])

    def to_pandas(self, family: str | None = None) -> pd.DataFrame:
        """Returns a row for each variable and a column for each label, with NaN where a variable has no such label.

        Given a family such as "s", it has only the rows of s[1], s[2] and so on, and is indexed by those numbers.
        """
        import pandas as pd

        rows = [row for row, name in enumerate(self._names) if family is None or name.startswith(family + "[")]
        if family is not None and not rows:
            raise KeyError(f"these marginals have no family {family}")
        frame = self._frame(np.array(rows, dtype=np.intp))
        if family is None:
            return frame.set_axis(pd.Index(self._names, name="variable"))
        numbers = [self._names[row][len(family) + 1 :].removesuffix("]").split(",") for row in rows]
        levels = list(np.array(numbers, dtype=np.int64).T)
        return frame.set_axis(
            pd.Index(levels[0], name=family) if len(levels) == 1 else pd.MultiIndex.from_arrays(levels)
        )

    def _frame(self, rows: np.typing.NDArray[np.intp]) -> pd.DataFrame:
        import pandas as pd

        bounds = np.searchsorted(rows, self._starts).tolist()
        parts = [
            part for part in zip(self._stacks, self._starts, bounds, bounds[1:], strict=False) if part[2] < part[3]
        ]
        wires = dict.fromkeys(stack.wire for stack, *_ in parts)
        labels = {label: i for i, label in enumerate(dict.fromkeys(label for wire in wires for label in wire.labels))}
        columns = {wire: [labels[label] for label in wire.labels] for wire in wires}
        entries = np.full((len(rows), len(labels)), np.nan)
        for stack, start, first, end in parts:
            entries[first:end, columns[stack.wire]] = stack.entries[rows[first:end] - start]
        return pd.DataFrame(
            entries, columns=pd.Index(list(labels), name=next(iter(wires)).name if len(wires) == 1 else None)
        )

    def __repr__(self) -> str:
        return f"<Marginals of {len(self)} variables, {self._summary()}>"

    def _repr_html_(self) -> str | None:
        table = html_of(self)
        return table and f"{table}<p>{self._summary()}</p>"

    def _summary(self) -> str:
        how = f", approximate, with {self.cuts} cuts, {'settled' if self.converged else 'not settled'}"
        return f"log evidence {self.log_evidence:.6g}{how if self.approximate else ''}"


@dataclass(frozen=True)
class Fit:
    """What `minimise … as f` found. A standard error is infinite if its entry is on a bound or not pinned down."""

    estimates: dict[str, Table]
    standard_errors: dict[str, Table]
    value: float
    evidence: float
    free: int
    converged: bool

    def to_pandas(self) -> pd.DataFrame:
        """Returns the columns estimate and se, with a row for each entry of each param, such as "B(rain, sun)"."""
        import pandas as pd

        names = [
            f"{name}({', '.join(map(str, labels))})" if labels else name
            for name, table in self.estimates.items()
            for labels in itertools.product(*(wire.labels for wire in table.inputs + table.outputs))
        ]
        tables = {"estimate": self.estimates, "se": self.standard_errors}
        columns = {title: np.concatenate([np.ravel(t) for t in of.values()]) for title, of in tables.items()}
        return pd.DataFrame(columns, pd.Index(names, name="param"))

    def _repr_html_(self) -> str | None:
        return html_of(self)


@dataclass(frozen=True)
class Verdict:
    """The outcome of a claim. It is true if the claim holds or is proved. `pd.DataFrame` takes a list of them."""

    claim: str
    line: int
    verdict: str
    """One of "holds", "fails", "proved", "refuted" and "unknown"."""
    ok: bool
    reason: str
    counterexample: str
    """A script whose check fails, or ""."""
    assumes: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.ok
