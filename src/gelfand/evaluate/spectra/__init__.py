"""The decompositions of a map with data. Each domain has its own way to all of them."""

from __future__ import annotations

from typing import Protocol

from gelfand.evaluate.charts import Chart
from gelfand.evaluate.spectra import exact
from gelfand.evaluate.spectra.axes import Axes, Side, Square
from gelfand.lazy import Expr
from gelfand.numerics.domains import Domain
from gelfand.numerics.protocol import Array, Conditions
from gelfand.terms.nodes import Data, Term


class Spectra(Protocol):
    """What a domain is asked. Values fall, and a sequence of vectors is a tensor of `rows`."""

    def determinant(self, f: Square) -> Data:
        """det f."""

    def characteristic(self, f: Square) -> list[Expr]:
        """The coefficients of det(t − f), from the highest power down."""

    def eigenvalues(self, f: Square) -> tuple[list[complex | Expr], Conditions]:
        """Its roots, each as often as its multiplicity."""

    def eigenspaces(self, f: Square) -> tuple[list[tuple[Data, int, Data]], Conditions]:
        """Each real root, with its multiplicity and a basis of its eigenspace."""

    def near_eigenspace(self, f: Term, V: Side, value: Term) -> Data | None:
        """A basis for the eigenvalue that a value stands for, or None if that is the value."""

    def symmetric(self, f: Term, V: Chart, gram: Term | None) -> Axes | None:
        """The spectral decomposition, or None if f is not self-adjoint."""

    def singular(self, f: Term, V: Side, W: Side) -> Axes:
        """The singular value decomposition, without the values that are zero."""

    def congruence(self, b: Square) -> tuple[Array, Data, Data]:
        """For a basis that is orthogonal under a form: the signs of b(v)(v), their sizes (with 1
        for 0), and the vectors."""

    def gram_schmidt(self, rows: Data, gram: Term | None, normalize: bool) -> Term:
        """Independent vectors, each less its parts along the earlier ones."""

    def principal_angles(self, S: Chart, onto: Term, gram: Term | None) -> Data:
        """The rising angles from a subspace to a larger one, given the projection onto that."""

    def angle(self, u: Term, v: Term, gram: Term | None) -> Data:
        """The angle between two vectors that are not zero."""


def spectra(domain: Domain) -> Spectra:
    """Those of a domain."""
    if domain.is_exact:
        return exact
    from gelfand.evaluate.spectra import floats  # It loads SciPy.

    return floats
