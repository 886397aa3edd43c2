"""Every eigenvalue of an ultrametric, and the structure that Cuadras and Oller read off it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._figures import Drawable
from ._input import Floats, Integers, Path, Stored
from ._objects import DataKeywords, Metric
from ._ordination import Source, prepare_source
from ._trees import Tree

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


class Class(NamedTuple):
    """Objects, by position, that are `height` apart and equally far from every other."""

    members: list[int]
    height: float


class Eigenvalue(NamedTuple):
    """An eigenvalue that one part of the tree gives.

    Its `kind` is "lambda" within one of the `classes`, "mu_tilde" between them, or else "mu".
    The classes are indices into `Spectrum.classes`.
    """

    value: float
    multiplicity: int
    kind: str
    classes: list[int]


class Gathering(NamedTuple):
    """A term of the sequence (15): half the squared distance of clusters gathered from a rung."""

    rung: int
    value: float
    multiplicity: int


class Spectrum(Stored[_native.Spectrum], Drawable):
    """The result of `spectrum`. All but its first three attributes need an ultrametric.

    Attributes
    ----------
    eigenvalues
        All n - 1, descending, with repeats written out.
    trace
        Their sum.
    notes
        Caveats, in words.
    """

    _kind = _native.Spectrum

    def __init__(self, native: _native.Spectrum) -> None:
        super().__init__(native)
        self.eigenvalues, self.trace, self.notes = native.summary()

    @cached_property
    def labels(self) -> list[str] | None:
        """The objects' labels, if they have any."""
        return self._native.labels()

    @cached_property
    def classes(self) -> list[Class]:
        """The classes of equidistant objects by ascending height, then the lone objects."""
        return [Class(*parts) for parts in self._native.classes()]

    @cached_property
    def origins(self) -> list[Eigenvalue]:
        """The eigenvalues by where they come from, descending."""
        return [Eigenvalue(*parts) for parts in self._native.origins()]

    @cached_property
    def sequence(self) -> list[Gathering]:
        """The sequence (15), by rung and then value."""
        return [Gathering(*parts) for parts in self._native.sequence()]

    @property
    def top_rung(self) -> int:
        """The k of the ladder C_0 ... C_k."""
        return self._native.top_rung()

    def rung(self, rung: int) -> Integers:
        """Each object's cluster, from 1, on one rung of the ladder."""
        return self._native.rung(range(self.top_rung + 1)[rung])

    def additive_tree(self) -> Tree:
        """The tree of (16): its tips are the classes, its paths their squared distances on X_0."""
        return Tree(self._native.additive_tree())

    def best_axes(self) -> tuple[int, int] | None:
        """The two of the first eight axes, from 0, that show most classes apart."""
        best = self._native.best_axes()
        return None if best is None else (best[0], best[1])

    def to_pandas(self) -> pandas.Series:
        """The eigenvalues, by their axes' numbers from 1."""
        import pandas

        axes = pandas.RangeIndex(1, len(self.eigenvalues) + 1, name="axis")
        return pandas.Series(self.eigenvalues, axes, name="eigenvalue")

    def save(self, path: Path) -> None:
        """Write a .csv, .tsv, .json or .npy file, a figure, or the additive tree as .nwk."""
        self._save(path)

    def __repr__(self) -> str:
        summary = f"<Spectrum of {len(self.eigenvalues)} eigenvalues, trace {self.trace:.6g}"
        return "\n  ".join([summary, *self.notes]) + ">"


def spectrum(
    data: Source,
    sqrt: bool = False,
    *,
    tolerance: float | None = None,
    labels: Iterable[object] | None = None,
    metric: Metric | None = None,
    **keywords: Unpack[DataKeywords],
) -> Spectrum:
    """Every eigenvalue of a `Dendrogram`, or of a `Tree` or matrix that is ultrametric.

    With `sqrt`, the square roots of the distances are used, and any tree or matrix will do.
    Tips whose depths differ by up to `tolerance` (1e-4) of the greatest are evened out.
    The other keywords are those of `cluster`.

    >>> spectrum(Tree.from_newick("((a:1,b:1):1,(c:1,d:1):1);")).eigenvalues.tolist()
    [14.0, 2.0, 2.0]
    """
    source, resources = prepare_source(data, metric, labels, keywords)
    return Spectrum(_native.spectrum(source, sqrt, tolerance, resources))


def proximity_spectrum(
    data: Source, x: float, sqrt: bool = False, *, tolerance: float | None = None
) -> Floats:
    """The n eigenvalues, descending, of the proximities x - d**2 / 2 of an ultrametric d."""
    source, _ = prepare_source(data, None, None, {})
    return _native.proximity_spectrum(source, x, sqrt, tolerance)
