"""Fits and verdicts."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ._table import Table, html_of

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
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
