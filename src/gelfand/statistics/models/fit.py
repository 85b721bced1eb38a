"""`Fit`: the objects of `estimation`, the numbers of `inference`, and what can be asked next."""

from __future__ import annotations

from collections.abc import Collection, Hashable

from gelfand.core.constructors import A, Power
from gelfand.core.coordinates import entries
from gelfand.core.measured import E
from gelfand.core.vectors import Vector
from gelfand.errors import InvalidData
from gelfand.lazy import pandas
from gelfand.linear.least_squares import LeastSquares, concatenated
from gelfand.linear.sequences import length
from gelfand.printing import notation, tables
from gelfand.printing.notation import Notation, Printable
from gelfand.statistics.models import hypotheses, regularized
from gelfand.statistics.models import summary as summaries
from gelfand.statistics.models.anova import decompose
from gelfand.statistics.models.inference import FitNumbers
from gelfand.statistics.models.layout import Labelled, table
from gelfand.theory.sums import columns, entrywise

_WITHOUT_DATA = {  # what an abstract fit has
    *("at", "df_resid", "estimate", "fitted", "nobs", "rank", "representative", "residual"),
    *("solutions", "to_latex", "unexplained"),
}


class Fit(Printable, FitNumbers[A, E]):
    """What `Experiment.fit`, `least_squares` and `lm` give. y = fitted + residual, at right angles.

    >>> V, W = gf.Space("V", 2), gf.Euclidean("W", 1)
    >>> fit = gf.Experiment((V**3).vector([[1, 0], [1, 1], [1, 2]]), W).fit([[1], [2], [4]])
    >>> fit.estimate
    [5/6  3/2] : V → W
    >>> gf.inner(fit.fitted, fit.residual)
    0
    """

    # These are written in their own modules, as functions of the fit.
    decomposition = decompose
    contrast = hypotheses.contrast
    ridge = regularized.ridge
    truncated_svd = regularized.truncated_svd
    summary = summaries.summary

    @property
    def dropped(self) -> list[Hashable]:
        """The labels of the rows that `lm` left out because of missing values."""
        return list(self.layout.dropped)

    def anova(self, type: int | str = 1) -> pandas.DataFrame:
        """The analysis of variance as a frame: sequential (type 1) or marginal (type 2).

        >>> gf.lm("y ~ g", {"g": list("aabb"), "y": [10, 12, 11, 13]}).anova().round(2)
                   df  sum_sq  mean_sq    F     p
        g           1     1.0      1.0  0.5  0.55
        Residuals   2     4.0      2.0  NaN   NaN
        """
        return self.decomposition(type).to_frame()

    def manova(self, statistic: str = "Pillai", type: int | str = 1) -> pandas.DataFrame:
        """Each term tested for all responses at once: by Pillai, Wilks, Hotelling-Lawley or Roy."""
        return self.decomposition(type).multivariate(statistic)

    def subject_to(self, hypothesis: object, value: object = None) -> Fit[A, E]:
        """The fit among the maps that satisfy a hypothesis, stated as for `test`.

        >>> gf.least_squares([[1, 0], [0, 1]], [1, 2]).subject_to([1, 1], value=1).estimate
        [0  1] : V → ℝ
        """
        return self._constrained(*hypotheses.conditions(self, hypothesis, value))

    def _constrained(self, inputs: Vector[Power[A]], values: Vector[Power[E]]) -> Fit[A, E]:
        """The fit among the maps with f(cⱼ) = dⱼ: one such map, the anchor, plus those that vanish
        at each cⱼ. The estimation space shrinks to their image, and all else is as before."""
        experiment = self.experiment
        if (known := experiment._known) is not None:
            old = experiment.parameter_space.zero() if self._anchor is None else self._anchor
            inputs = concatenated(known, inputs)
            values = concatenated(entrywise(old, length(known))(known), values)
        anchor = None
        if (entries(values) != 0).any():
            given = LeastSquares(columns(inputs))
            if not columns(values).image <= given.image:
                raise InvalidData(
                    "no linear map satisfies all of the constraints, among which count the trials "
                    "of variance 0. Look for one input that is given two different values."
                )
            anchor = experiment._map(given.solve(columns(values)).point)
        restricted = experiment._vanishing_at(inputs)
        return Fit(restricted, self.observed, self.layout, self.offset, anchor)

    def test(self, hypothesis: object, value: object = None) -> hypotheses.Test[E]:
        """The F test of a linear hypothesis, which must be estimable.

        A hypothesis is a subspace of [V, W] that holds f, or of Wⁿ that holds the mean of y. It may
        also be given by inputs at which f is `value` (0 by default): vectors or a subspace of V,
        rows of coefficients, names of terms, or equations such as "a = b = 0, c = -1". A term is
        refused where its coefficients depend on the coding of another, as a's do beside a:b.

        >>> gf.least_squares([[1, 0], [1, 1], [1, 2]], [1, 2, 4]).test([0, 1]).F
        27.0
        """
        small = self._constrained(*hypotheses.estimable_conditions(self, hypothesis, value))
        return hypotheses.between(small, self)

    def textbook(self) -> summaries.Textbook[A, E]:
        """The design matrix, and the matrix formulas that this fit's maps realize to."""
        return summaries.Textbook(self)

    @property
    def design_matrix(self) -> Labelled:
        """X, with one row per trial. The matrix of the design map is X ⊗ I."""
        layout = self.layout
        return layout.labelled(table(self.experiment.inputs), layout.rows, layout.coefficients)

    def _not_offered(self) -> Collection[str]:
        if self.experiment.has_data and self.observed.term.facts.concrete:
            return ()
        return {name for name in dir(type(self)) if name[0] != "_"} - _WITHOUT_DATA

    def __repr__(self) -> str:
        return repr(self.summary()) if self.layout.formula else super().__repr__()

    def _repr_html_(self) -> str | None:
        return self.summary()._repr_html_() if self.layout.formula else None

    def describe(self) -> Notation:
        parts = [("fitted", self.fitted), ("residual", self.residual)]
        rows = [(notation.name(name), part.describe()) for name, part in parts]
        rows += [(notation.name("note"), notation.name(note)) for note in self.layout.remarks]
        return tables.stacked(self.experiment.describe(), rows)
