"""`Fit`: the objects of `estimation`, the numbers of `inference`, and what can be asked next."""

from __future__ import annotations

from typing import Any

from gelfand.core.constructors import A
from gelfand.core.measured import E
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable
from gelfand.statistics.models import hypotheses, regularized
from gelfand.statistics.models.anova import Decomposition, decompose
from gelfand.statistics.models.conditions import conditions
from gelfand.statistics.models.inference import Inference
from gelfand.statistics.models.layout import table
from gelfand.statistics.models.report import Report
from gelfand.statistics.models.summary import Textbook, remarks, summary


class Fit(Printable, Inference[A, E]):
    """What `Experiment.fit`, `least_squares` and `lm` give. y = fitted + residual, at right angles.

    >>> V, W = gf.Space("V", 2), gf.Euclidean("W", 1)
    >>> fit = gf.Experiment((V**3).vector([[1, 0], [1, 1], [1, 2]]), W).fit([[1], [2], [4]])
    >>> fit.estimate
    [5/6  3/2] : V → W
    >>> gf.inner(fit.fitted, fit.residual)
    0
    """

    @property
    def dropped(self) -> list[Any]:
        """The labels of the rows that `lm` left out because of missing values."""
        return list(self.layout.dropped)

    def decomposition(self, type: int | str = 1) -> Decomposition:
        """The subspaces behind `anova`, by the names of the terms."""
        return decompose(self, type)

    def anova(self, type: int | str = 1) -> Any:
        """The analysis of variance as a frame: sequential (type 1) or marginal (type 2).

        >>> gf.lm("y ~ g", {"g": list("aabb"), "y": [10, 12, 11, 13]}).anova().round(2)
                   df  sum_sq  mean_sq    F     p
        g           1     1.0      1.0  0.5  0.55
        Residuals   2     4.0      2.0  NaN   NaN
        """
        return self.decomposition(type).to_frame()

    def manova(self, statistic: str = "Pillai", type: int | str = 1) -> Any:
        """Each term tested for all responses at once: by Pillai, Wilks, Hotelling-Lawley or Roy."""
        return self.decomposition(type).multivariate(statistic)

    def subject_to(self, hypothesis: Any, value: Any = None) -> Fit[A, E]:
        """The fit among the maps that satisfy a hypothesis, stated as for `test`.

        >>> gf.least_squares([[1, 0], [0, 1]], [1, 2]).subject_to([1, 1], value=1).estimate
        [0  1] : V → ℝ
        """
        from gelfand.statistics.models.constraints import constrained

        return constrained(self, *conditions(self, hypothesis, value))

    def test(self, hypothesis: Any, value: Any = None) -> hypotheses.Test:
        """The F test of a linear hypothesis, which must be estimable.

        A hypothesis is a subspace of [V, W] that holds f, or of Wⁿ that holds the mean of y. It may
        also be given by inputs at which f is `value` (0 by default): vectors or a subspace of V,
        rows of coefficients, names of terms, or equations such as "a = b = 0, c = -1". A term is
        refused where its coefficients depend on the coding of another, as a's do beside a:b.

        >>> gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4]).test([0, 1]).F
        27.0
        """
        return hypotheses.test(self, hypothesis, value)

    def contrast(self, inputs: Any, alpha: float = 0.05) -> Any:
        """The estimate of f at some inputs, given as for `test`, with its error, test and limits.

        >>> gf.lm("y ~ 0 + g", {"g": list("aabb"), "y": [9, 11, 14, 16]}).contrast(
        ...     "g[b] - g[a]").round(2)
                      estimate    se     t     p  lower  upper
        − g[a] + g[b]      5.0  1.41  3.54  0.07  -1.08  11.08
        """
        return hypotheses.contrast(self, inputs, alpha)

    def ridge(self, penalty: Any) -> regularized.Regularized[A, E]:
        """The map that minimizes ‖residual‖² + penalty · ‖f‖². V needs an inner product.

        The intercept of a formula is not penalized, and nothing is standardized.

        >>> gf.least_squares([[1], [1]], [1, 3]).ridge(1).estimate
        [4/3] : V → ℝ
        """
        return regularized.ridge(self, penalty)

    def truncated_svd(self, rank: int) -> regularized.Regularized[A, E]:
        """The fit along the design's leading singular directions. V needs an inner product.

        >>> gf.least_squares([[2, 0], [0, 1]], [4, 3]).truncated_svd(1).params
        array([2., 0.])
        """
        return regularized.truncated_svd(self, rank)

    def summary(self) -> Report:
        """The four spaces above the table of coefficients, in text and in HTML."""
        return summary(self)

    def textbook(self) -> Textbook:
        """The design matrix, and the matrix formulas that this fit's maps realize to."""
        return Textbook(self)

    @property
    def design_matrix(self) -> Any:
        """X, with one row per trial. The matrix of the design map is X ⊗ I."""
        layout = self.layout
        return layout.labelled(table(self.experiment.inputs), layout.rows, layout.coefficients)

    def __repr__(self) -> str:
        return repr(self.summary()) if self.layout.formula else super().__repr__()

    def _repr_html_(self) -> str | None:
        return self.summary()._repr_html_() if self.layout.formula else None

    def describe(self) -> Notation:
        parts = [("fitted", self.fitted), ("residual", self.residual)]
        rows = [(notation.name(name), part.describe()) for name, part in parts]
        rows += [(notation.name("note"), notation.name(note)) for note in remarks(self.layout)]
        return tables.stacked(self.experiment.describe(), rows)
