"""The diagrams of a regression and of a principal component analysis."""

from __future__ import annotations

from gelfand.category.diagram import Diagram
from gelfand.category.pasting import AnyMap
from gelfand.core.constructors import B
from gelfand.core.measured import E
from gelfand.core.operations import as_written
from gelfand.core.spaces import R, VectorSpace
from gelfand.errors import InvalidData
from gelfand.printing import notation
from gelfand.printing.drawing.grid import Arrow, Node, Place
from gelfand.printing.drawing.picture import Picture
from gelfand.statistics.models.experiment import Experiment
from gelfand.statistics.models.fit import Fit
from gelfand.statistics.multivariate.axes import scaling
from gelfand.statistics.multivariate.principal import PrincipalComponents
from gelfand.theory.isomorphisms import isomorphism
from gelfand.theory.maps import dual_map
from gelfand.theory.metrics import flat, inner
from gelfand.theory.projections import projection
from gelfand.theory.sums import columns, diagonal

Corners = dict[str, tuple[VectorSpace, Place]]


def _picture(corners: Corners, *maps: tuple[int, int, AnyMap]) -> Picture:
    """Spaces by their roles, with any dimension that is a number, and maps between them."""
    nodes = []
    for role, (space, _) in corners.items():
        notes = [role, f"dimension {space.dim:,}"] if isinstance(space.dim, int) else [role]
        nodes.append(Node(space.notation, tuple(map(notation.name, notes))))
    arrows = [Arrow(source, target, f.notation) for source, target, f in maps]
    return Picture(nodes, arrows, [place for _, place in corners.values()])


def four_spaces(experiment: Experiment[B, E] | Fit[B, E]) -> Diagram:
    """The parameter, observation, estimation and error spaces of an experiment or of a fit.

    P and Q are the orthogonal projections, drawn as maps onto their images. P loses nothing of
    x^^(f), and Q keeps nothing of it.

    >>> inputs = (gf.Space("V", 2) ** 3).vector([[1, 0], [1, 1], [1, 2]])
    >>> spaces = gf.diagrams.four_spaces(gf.Experiment(inputs, gf.R))
    >>> spaces
    x^^ ; P = x^^ : V* → ℝ³
    x^^ ; Q = 0 : V* → ℝ³
    >>> spaces.commutes()
    True
    """
    if isinstance(experiment, Fit):
        experiment = experiment.experiment
    if not isinstance(experiment, Experiment):
        raise InvalidData(
            f"four_spaces needs an Experiment or a fit, not {type(experiment).__name__}"
        )
    design, signal, noise = experiment.design, experiment.estimation_space, experiment.error_space
    P = projection(signal, experiment.given_metric).named("P")
    Q = projection(noise, experiment.given_metric).named("Q")
    back, nothing = signal.inclusion.named("ι"), design.space.zero()
    claim = Diagram([design, P], [design]) & Diagram([design, Q], [nothing])
    corners: Corners = {
        "parameter space": (design.domain, (0, 0)),
        "observation space": (design.codomain, (1, 0)),
        "estimation space": (signal, (2.4, 0)),
        "error space": (noise, (1, 1)),
    }
    maps = (0, 1, design), (1, 2, P), (2, 1, back), (1, 3, Q), (0, 3, nothing)
    return claim.drawn_as(_picture(corners, *maps))


def duality(components: PrincipalComponents) -> Diagram:
    """The duality diagram of a PCA: the centred data X, between a metric Q and weights D.

    Going round it gives the covariance Σ = X ; D ; X* and the inner products K = X* ; Q ; X of the
    observations. The axes A are eigenvectors of Q ; Σ, and Λ holds their variances. Q measures
    lengths by the scores, so it is blind to any components that were left out.

    >>> scheme = gf.diagrams.duality(gf.pca([[1, 2], [2, 1], [3, 5], [5, 3], [7, 7]]))
    >>> scheme
    X ; D ; X* = Σ : V* → V
    X* ; Q ; X = K : ℝ⁵* → ℝ⁵
    A ; Q ; Σ = Λ ; A : PC → V
    >>> scheme.commutes()
    True
    """
    if not isinstance(components, PrincipalComponents):
        raise InvalidData(f"duality needs the result of pca, not {type(components).__name__}")
    sample, PC = components.sample, components.space
    V, trials, shares = sample.V, R**sample.n, sample.shares
    X = columns(sample.deviations).named("X")
    back = (isomorphism(V.dual.dual, V) @ X.dual).named("X*")
    D = (flat(trials) @ diagonal(shares / (1 - inner(shares, shares)))).named("D")
    Q = (components.map.dual @ flat(PC) @ components.map).named("Q")
    Sigma = sample.covariance.named("Σ")
    K = (X @ Q @ back).named("K")
    A, L = components.back.named("A"), scaling(PC, components.variances.to_numpy()).named("Λ")
    claim = Diagram([X, D, back], [Sigma]) & Diagram([back, Q, X], [K])
    claim &= Diagram([A, Q, Sigma], [L, A])
    corners: Corners = {
        "variables": (V.dual, (1, 0)),
        "their values": (trials, (3, 0)),
        "weighted sums": (trials.dual, (3, 1.3)),
        "observations": (V, (1, 1.3)),
        "components": (PC, (-0.4, 1.3)),
    }
    square = (0, 1, X), (1, 2, D), (2, 3, as_written(dual_map, X)), (0, 3, Sigma)
    return claim.drawn_as(_picture(corners, *square, (3, 0, Q), (2, 1, K), (4, 3, A), (4, 4, L)))
