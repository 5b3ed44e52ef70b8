"""The posteriors of a model's variables."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._gaussians import Normal, moments_frame
from ._table import Floats, Table, Wire, html_of

if TYPE_CHECKING:
    import pandas as pd


def _split(name: str) -> tuple[str, tuple[int, ...]]:
    """Returns the family and the index of a name such as "x[1, 2]"."""
    found = re.fullmatch(r"(.*)\[(-?\d+(?:, *-?\d+)*)\]", name)
    return (found[1], tuple(map(int, found[2].split(",")))) if found else (name, ())


@dataclass(frozen=True, eq=False)
class Stack:
    """The posteriors of some variables of one family. Each array has a row for each variable."""

    family: str
    indices: NDArray[np.int64]
    order: NDArray[np.intp]
    """The place of each among all the variables."""
    on: Wire | tuple[str, ...]
    """A finite wire, or the components of a real one. A row of entries is then a mean and a covariance."""
    entries: Floats
    logs: Floats | None

    @functools.cached_property
    def rows(self) -> dict[tuple[int, ...], int]:
        return {tuple(index): row for row, index in enumerate(self.indices.tolist())}

    def names(self) -> list[str]:
        return [f"{self.family}{index or ''}" for index in self.indices.tolist()]

    def at(self, row: int) -> Table | Normal:
        if isinstance(self.on, Wire):
            return Table((), (self.on,), self.entries[row], None if self.logs is None else self.logs[row])
        n = len(self.on)
        return Normal(self.on, self.entries[row, :n], self.entries[row, n:].reshape(n, n))

    def frame(self) -> pd.DataFrame:
        import pandas as pd

        if isinstance(self.on, Wire):
            return pd.DataFrame(self.entries, columns=pd.Index(self.on.labels, name=self.on.name), copy=True)
        n = len(self.on)
        return moments_frame(self.on, self.entries[:, :n], self.entries[:, n:].reshape(-1, n, n))


def _gathered(stacks: Sequence[Stack]) -> dict[str, list[Stack]]:
    """Joins the stacks of each family that are alike. A variable that is in no long loop comes alone, by its name."""
    alike: dict[tuple[object, ...], list[Stack]] = {}
    for stack in stacks:
        if stack.indices.size == 0:
            family, index = _split(stack.family)
            stack = replace(stack, family=family, indices=np.array([index], np.int64))
        alike.setdefault((stack.family, stack.indices.shape[1], stack.on, stack.logs is None), []).append(stack)
    families: dict[str, list[Stack]] = {}
    for group in alike.values():
        fields = ["indices", "order", "entries"] + ([] if group[0].logs is None else ["logs"])
        joined: dict[str, Any] = {field: np.concatenate([getattr(s, field) for s in group]) for field in fields}
        families.setdefault(group[0].family, []).append(replace(group[0], **joined))
    return families


class Marginals(Mapping[str, Table | Normal]):
    """The posterior of each variable of a model, by names such as "s[1]": a Table or, on a real wire, a Normal.

    If they are `approximate`, `cuts` counts the wires that were cut, and `converged` says whether the messages settled.
    """

    def __init__(
        self, stacks: Sequence[Stack], log_evidence: float, approximate: bool, converged: bool, cuts: int
    ) -> None:
        self.log_evidence = log_evidence
        self.approximate = approximate
        self.converged = converged
        self.cuts = cuts
        self._families = _gathered(stacks)
        self._stacks = [stack for family in self._families.values() for stack in family]

    def __len__(self) -> int:
        return sum(len(stack.order) for stack in self._stacks)

    def __iter__(self) -> Iterator[str]:
        placed = (pair for stack in self._stacks for pair in zip(stack.order.tolist(), stack.names(), strict=True))
        return (name for _, name in sorted(placed))

    def __getitem__(self, name: str) -> Table | Any:
        family, index = _split(name)
        for stack in self._families.get(family, ()):
            if index in stack.rows:
                return stack.at(stack.rows[index])
        raise KeyError(name)

    def to_pandas(self, family: str | None = None) -> pd.DataFrame:
        """Returns a row for each variable, and a column for each label, or for the mean and the sd of a real one.

        Given a family such as "s", it has only the rows of s[1], s[2] and so on, and is indexed by those numbers.
        """
        import pandas as pd

        stacks = self._stacks if family is None else self._families[family]
        frames = [stack.frame() for stack in stacks]
        if len({frame.columns.nlevels for frame in frames}) > 1:
            frames = [frame.set_axis(pd.Index(list(frame.columns), tupleize_cols=False), axis=1) for frame in frames]
        order = np.argsort(np.concatenate([stack.order for stack in stacks]))
        frame = pd.concat(frames, ignore_index=True, sort=False).iloc[order]
        if family is None or stacks[0].indices.size == 0:
            return frame.set_axis(pd.Index(list(self) if family is None else [family], name="variable"))
        levels = list(np.concatenate([stack.indices for stack in stacks])[order].T)
        return frame.set_axis(pd.MultiIndex.from_arrays(levels) if levels[1:] else pd.Index(levels[0], name=family))

    def __repr__(self) -> str:
        return f"<Marginals of {len(self)} variables, {self._summary()}>"

    def _repr_html_(self) -> str | None:
        table = html_of(self) if self._stacks else None
        return table and f"{table}<p>{self._summary()}</p>"

    def _summary(self) -> str:
        how = f", approximate, with {self.cuts} cuts, {'settled' if self.converged else 'not settled'}"
        return f"log evidence {self.log_evidence:.6g}{how if self.approximate else ''}"
