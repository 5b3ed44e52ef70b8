"""Results on real wires."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ._errors import Error
from ._table import Floats, Label, Wire, html_of, indices

if TYPE_CHECKING:
    import pandas as pd

    from ._process import Handle


def moments_frame(components: Sequence[str], means: Floats, covariances: Floats) -> pd.DataFrame:
    """Returns the columns mean and sd of some normals. For vectors, each has a column for each component."""
    import pandas as pd

    entries = np.hstack([means, np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))])
    if len(components) == 1:
        return pd.DataFrame(entries, columns=["mean", "sd"])
    return pd.DataFrame(entries, columns=pd.MultiIndex.from_product([["mean", "sd"], list(components)]))


@dataclass(frozen=True, eq=False)
class Normal:
    """The mean and the covariance of a real variable. `scipy.stats.multivariate_normal(n.mean, n.cov)` takes them."""

    components: tuple[str, ...]
    mean: Floats
    cov: Floats

    def to_pandas(self) -> pd.DataFrame:
        """Returns a row for each component, with its mean, its sd and its covariance with each."""
        import pandas as pd

        entries = np.column_stack([self.mean, np.sqrt(np.diagonal(self.cov)), self.cov])
        return pd.DataFrame(entries, list(self.components), ["mean", "sd", *self.components])


@dataclass(frozen=True, eq=False)
class Term:
    """A weight times a normal of the real outputs, whose mean is `mean + slopes @ inputs`, at some finite labels.

    One that is improper, or that constrains its inputs, has further factors, and may have an empty mean. Each is a row
    r, and z is the inputs, then the outputs if the mean is empty, and then 1. A row of `soft` gives exp(-(r·z)²/2), of
    `exact` δ(r·z), of `support` 1 where r·z is 0, and of `tilt` exp(r·z).
    """

    labels: tuple[Label, ...]
    log_weight: float
    mean: Floats
    cov: Floats
    slopes: Floats
    soft: Floats
    exact: Floats
    support: Floats
    tilt: Floats

    @property
    def weight(self) -> float:
        return float(np.exp(self.log_weight))

    @property
    def is_normal(self) -> bool:
        """Whether it is a weight times a normal, with no further factor."""
        return self.mean.size > 0 and not any(rows.size for rows in (self.soft, self.exact, self.support, self.tilt))


class Gaussians:
    """The value of a diagram with a real wire at an end: a sum of terms for each value of its finite `wires`.

    `inputs` and `outputs` name the components of its real wires. If it is `signed` it has quadratics instead.
    """

    def __init__(
        self, wires: tuple[Wire, ...], inputs: tuple[str, ...], outputs: tuple[str, ...], signed: bool, packed: Floats
    ) -> None:
        self.wires = wires
        self.inputs = inputs
        self.outputs = outputs
        self.signed = signed
        self._packed = packed  # a belief that only goes back to a function is never unpacked
        self._handle: Handle | None = None
        self._session: Handle | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Gaussians, (self.wires, self.inputs, self.outputs, self.signed, self._packed)

    @functools.cached_property
    def _entries(self) -> list[tuple[int, Term]]:
        """Unpacks each term: its entry and its weight, and then its matrices, each after its shape."""
        if self.signed:
            raise Error("a signed diagram has no terms: read its quadratics")
        found, rest, labels = [], self._packed, list(itertools.product(*(wire.labels for wire in self.wires)))
        while rest.size:
            entry, log_weight, rest, matrices = int(rest[0]), float(rest[1]), rest[2:], []
            for _ in range(7):
                rows, columns = int(rest[0]), int(rest[1])
                matrices.append(rest[2 : 2 + rows * columns].reshape(rows, columns))
                rest = rest[2 + rows * columns :]
            found.append((entry, Term(labels[entry], log_weight, matrices[0].ravel(), *matrices[1:])))
        return found

    @property
    def terms(self) -> list[Term]:
        return [term for _, term in self._entries]

    @property
    def quadratics(self) -> Floats:
        """A matrix Q for each value of the wires. The entry is z @ Q @ z, where z has the inputs, the outputs and 1."""
        if not self.signed:
            raise Error("only a signed diagram has quadratics: read its terms")
        n = len(self.inputs + self.outputs) + 1
        return self._packed.reshape([wire.size for wire in self.wires] + [n, n])

    def _only(self) -> Term:
        if len(self._entries) != 1 or self.inputs or not self.terms[0].is_normal:
            raise Error("this is not one normal distribution: read its terms, or evaluate mean(…) and cov(…) of it")
        return self.terms[0]

    @property
    def mean(self) -> Floats:
        """The mean, if this is one normal distribution."""
        return self._only().mean

    @property
    def cov(self) -> Floats:
        """The covariance, if this is one normal distribution."""
        return self._only().cov

    def to_pandas(self) -> pd.DataFrame:
        """Returns a row for each term, indexed by the finite wires, with its weight, mean and sd."""
        if not self._is_mixture():
            raise Error("only a mixture of normal distributions fits a DataFrame: read its terms or quadratics")
        n, terms = len(self.outputs), self.terms
        means, covariances = np.array([t.mean for t in terms]), np.array([t.cov for t in terms])
        frame = moments_frame(self.outputs, means.reshape(-1, n), covariances.reshape(-1, n, n))
        frame.insert(0, "weight", [term.weight for term in terms])
        if not self.wires:
            return frame.rename_axis("term")
        return frame.set_axis(indices(self.wires)[0].take([entry for entry, _ in self._entries]))

    def _is_mixture(self) -> bool:
        return not self.signed and not self.inputs and all(term.is_normal for term in self.terms)

    def __repr__(self) -> str:
        sides = f"({', '.join(self.inputs)}) {'~>' if self.signed else '->'} ({', '.join(self.outputs)})"
        if self._is_mixture() and len(self._entries) == 1:
            sides += f", mean {self.mean.tolist()}, cov {self.cov.tolist()}"
        return f"<Gaussians {sides}{''.join(f', by {wire.name}' for wire in self.wires)}>"

    def _repr_html_(self) -> str | None:
        return html_of(self) if self._is_mixture() else None
