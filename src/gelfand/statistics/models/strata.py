"""Error strata: the analysis of variance of a block design.

The terms of Error() split ℝⁿ into orthogonal strata, each with a variance of its own. In an
orthogonal design the projections onto strata and onto treatment pieces commute, so every piece
splits along the strata, and each part is tested against what is left of its stratum.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Generic, NamedTuple, NoReturn

import numpy as np

from gelfand.core.constructors import A, Power
from gelfand.core.measured import E
from gelfand.core.vectors import Dual, Map, Vector
from gelfand.errors import InvalidData, NotEstimable
from gelfand.linear.least_squares import LeastSquares, Reals, some_columns
from gelfand.statistics.models import anova
from gelfand.statistics.models.anova import RESIDUALS, Decomposition, Increment, Key, Piece
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.models.layout import Effect, renamed
from gelfand.statistics.models.summary import heading
from gelfand.statistics.report import Report
from gelfand.theory.projections import perp
from gelfand.theory.subspaces import Subspace
from gelfand.theory.sums import columns

_SLACK = 1e-9  # how far from 0 or 1 rounding may move an efficiency
_WITHIN = "Within"


class BlockTerms(NamedTuple, Generic[A]):
    """The inputs and the terms of the formula inside Error()."""

    inputs: Vector[Power[A]]
    effects: tuple[Effect, ...]


class _Stratum(NamedTuple, Generic[E]):
    name: str
    df: int
    project: Callable[[Map[Any, Reals]], Map[Any, Reals]]
    space: Callable[[], Subspace[Power[E]]]


class StratifiedFit(Fit[A, E]):
    """The fit of a formula with Error(). Its noise has several variances, so `anova` is what it
    offers by way of inference, and whatever needs a single variance is refused."""

    def __init__(self, fit: Fit[A, E], blocks: BlockTerms[A]) -> None:
        super().__init__(fit.experiment, fit.observed, fit.layout, fit.offset, fit._anchor)
        self._blocks = LeastSquares(columns(blocks.inputs), self.experiment._weighting.metric)
        self.blocks = blocks
        if self.experiment._known is not None:
            raise InvalidData("Error() cannot be combined with zero variances")
        self._pieces: dict[Key, Piece[E]] = {
            (stratum.name, piece.name): piece
            for stratum in self._strata()
            for piece in self._split(stratum)
        }

    def _refuse(self, *args: object, **options: object) -> NoReturn:
        raise NotEstimable(
            "with Error() each stratum has its own variance, and this needs a single one. "
            f"fit.anova() tests each term in its own stratum. {self._within_blocks()}"
        )

    subject_to = test = contrast = _refuse
    _error_df = property(_refuse)

    def _within_blocks(self) -> str:
        """A fit with one variance that is safe. The smallest blocks come first, each as a single
        factor, so they absorb any treatment of whole blocks and it gets no test."""
        effects = self.blocks.effects
        smallest = [e for e in effects if not any(e.variables < o.variables for o in effects)]
        factors = [
            f"interaction({e.name.replace(':', ', ')})" if len(e.variables) > 1 else e.name
            for e in smallest
        ]
        return (
            "For only those treatments that vary within the smallest blocks, drop Error() and put "
            f"these first: ~ {' + '.join(factors)} + …"
        )

    def _strata(self) -> Iterator[_Stratum[E]]:
        W, metric = self.experiment.W, self.experiment.given_metric
        for name, _, owned in renamed(self.blocks.effects, _WITHIN):
            step = Increment(self._blocks, range(owned.start), owned)
            yield _Stratum(name, step.df, step.project, partial(step.space, W))
        yield _Stratum(
            _WITHIN,
            self.nobs - self._blocks.rank,
            self._blocks.residual,
            lambda: perp(anova.space_of_columns(self._blocks.f, W), metric),
        )

    def _share(
        self, stratum: _Stratum[E], name: str, step: Increment[Dual[A]]
    ) -> Map[Reals, Reals]:
        """ℝᵈᶠ → ℝⁿ: a basis of the part of a treatment piece that lies in a stratum."""
        from scipy.linalg import qr

        piece = LeastSquares(step.basis, self.experiment._weighting.metric)
        inside = stratum.project(piece.f)
        # P_piece ∘ P_stratum on the piece. Its eigenvalues are the efficiency factors.
        both = piece.solve(inside).point.to_numpy()
        efficiencies = np.linalg.eigvals(both).real
        if (np.minimum(abs(efficiencies), abs(1 - efficiencies)) > _SLACK).any():
            raise InvalidData(
                f"the design is not orthogonal: {name} lies partly in the stratum {stratum.name}, "
                f"with efficiency up to {efficiencies[efficiencies < 1 - _SLACK].max():.3g}. A "
                "missing plot, an incomplete block or a covariate does this. To test a treatment "
                "of whole blocks then takes a mixed model, such as R's lmer or statsmodels' "
                f"MixedLM. {self._within_blocks()}"
            )
        chosen = qr(both, mode="r", pivoting=True)[1][: round(efficiencies.sum())]
        return some_columns(inside, sorted(chosen))

    def _split(self, stratum: _Stratum[E]) -> list[Piece[E]]:
        experiment, problem = self.experiment, self.experiment._problem
        y = stratum.project(columns(self.unexplained))
        shares = {}
        for name, _, owned in renamed(self.layout.effects or (), RESIDUALS):
            step = Increment(problem, range(owned.start), owned)
            if step.df and (basis := self._share(stratum, name, step)).domain.dim:
                shares[name] = LeastSquares(basis, experiment._weighting.metric)

        df = stratum.df - sum(share.rank for share in shares.values())
        piece, left = partial(Piece._of, self), problem.residual(y)
        error = piece(RESIDUALS, df, left, lambda: stratum.space() & experiment.error_space, None)
        spanned = partial(anova.space_of_columns, W=experiment.W)
        return [
            piece(name, share.rank, y - share.residual(y), partial(spanned, share.f), error)
            for name, share in shares.items()
        ] + [error] * (df > 0)

    def decomposition(self, type: int | str = 1) -> Decomposition[E]:
        """The subspaces behind `anova`, by stratum and term."""
        if str(type) not in ("1", "I"):
            raise InvalidData("with Error() the analysis is sequential within each stratum: type 1")
        both = self.blocks.effects, self.layout.effects or ()
        means = [{e.name for e in effects if not e.variables} for effects in both]
        shown = [key for key in self._pieces if key[0] not in means[0] and key[1] not in means[1]]
        return Decomposition(self._pieces, shown, self.layout)

    def summary(self) -> Report:
        """The four spaces above the analysis of variance."""
        table = self.decomposition().report().blocks
        return Report([*heading(self), "", *table, *self.layout.remarks])
