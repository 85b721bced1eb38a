"""What the figures draw, against NumPy, statsmodels and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import sympy
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.decomposition import PCA

import gelfand as gf

figures = gf.figures
RANDOM = np.random.default_rng(3)
X = 50 + 4 * RANDOM.standard_normal(30)
Y = 7 - 0.6 * X + 2 * RANDOM.standard_normal(30)
DX, DY = X - X.mean(), Y - Y.mean()


def trace(frame, name):
    return next(trace for trace in frame.traces if trace["name"] == name)


def points(trace):
    return np.column_stack([trace[axis] for axis in "xyz" if axis in trace])


def areas(trace):
    return trace["width"] * np.abs(trace["y"])


def test_only_the_divisor_n_minus_one_is_unbiased():
    numbers = figures.variance_estimates(X).numbers(N=4)
    assert numbers["true variance"] == approx(X.var())
    assert numbers["mean with divisor N − 1"] == approx(X.var(), rel=0.04)
    assert numbers["mean with divisor N"] == approx(0.75 * numbers["mean with divisor N − 1"])


def test_histograms_follow_chi_square():
    steps = points(trace(figures.variance_estimates().frame_at(N=6), "divisor N"))
    edges, shares = steps[::2, 0], steps[1:-1:2, 1]
    assert shares == approx(np.diff(stats.chi2.cdf(6 * edges, 5)), abs=0.012)


@pytest.mark.parametrize("N", [2, 11, 30])
def test_squares_and_rectangles_add_up_to_the_moments(N):
    moments = np.cov(X[:N], Y[:N])
    squares = figures.variance_squares(X, Y).frame_at(N=N)
    assert squares.numbers["variance"] == approx(moments[0, 0])
    assert areas(trace(squares, "squares of area x²")).sum() == approx((N - 1) * moments[0, 0])
    boxes = figures.covariance_rectangles(X, Y).frame_at(N=N)
    plus, minus = (areas(trace(boxes, f"{sign} product")) for sign in ("positive", "negative"))
    assert boxes.numbers["covariance"] == approx(moments[0, 1])
    assert plus.sum() - minus.sum() == approx((N - 1) * moments[0, 1])


@given(st.integers(0, 30), st.floats(30, 70), st.floats(-40, 0))
def test_the_line_follows_a_drag(handle, x, y):
    figure = figures.regression_line(X, Y).set(point=-2.0, centroid=1.0)
    expected = np.column_stack([X, Y + 1 - 2 * (X.max() == X)])
    if handle < 30:
        expected[handle] = x, y
    else:
        expected += np.array([x, y]) - expected.mean(axis=0)
    frame = figure.drag(handle, (x, y)).frame
    ends = points(trace(frame, "fitted line"))
    assert frame.handles[:-1] == approx(expected)
    assert ends[:, 1] == approx(np.polyval(np.polyfit(*expected.T, 1), ends[:, 0]))


def test_no_line_is_drawn_through_one_input():
    frame = figures.regression_line([0, 1], [0, 1]).drag(1, (0, 2)).frame
    assert np.isnan(frame.numbers["slope"]) and not len(points(trace(frame, "fitted line")))


def test_residual_squares_far_from_the_origin_turn_about_the_mean():
    frame = figures.residual_squares(X, Y).frame_at(slope=-1, intercept=-22)
    residuals = Y - (-22 - DX)
    assert areas(trace(frame, "squared residuals")) == approx(residuals**2)
    assert frame.numbers["sum of squares"] == approx(residuals @ residuals)


def test_the_surface_and_its_slice():
    surface = next(t for t in figures.rss_surface(X, Y).frame_at(N=30).traces if "contours" in t)
    a, b = surface["x"][None, :, None], surface["y"][:, None, None]
    assert surface["z"] == approx(((DY - a * DX - b) ** 2).sum(axis=2))
    frame = figures.rss_slice(X, Y).frame_at(slope=-1)
    assert points(trace(frame, "trial slope"))[0] == approx([-1, ((DY + DX) ** 2).sum()])
    curve = next(points(t) for t in frame.traces if t["xaxis"] == "x2")
    assert curve[:, 1] == approx(((DY - curve[:, :1] * DX) ** 2).sum(axis=1))


def test_symbolic_steps_hold_for_numbers():
    x, z, y = (v - v.mean() for v in np.array([[1.0, 2, 6], [3, 0, 1], [2, 2, 7]]))
    values = {
        sympy.Symbol(f"{name}{i + 1}"): v[i]
        for name, v in zip("xzy", (x, z, y), strict=True)
        for i in range(3)
    }
    slope = np.polyfit(x, y, 1)[0]
    one = [step.equation for step in figures.one_predictor_steps()]
    assert float(one[-1].rhs.subs(values)) == approx(slope)
    assert float(one[2].lhs.subs(values).subs("a", slope)) == approx(0, abs=1e-12)
    assert sympy.expand(one[1].rhs.diff("a") - one[2].lhs) == 0
    covariances = figures.two_predictor_steps()[4].equation.rhs.subs(values)
    assert np.array(covariances, float) == approx(np.cov([x, z, y])[:2])


@pytest.mark.parametrize("noise", [0.0, 0.3, 5.0])
def test_correlation_is_a_distance(noise):
    frame = figures.correlation_distance(X.cumsum()).frame_at(noise=noise)
    x, y = (points(trace(frame, name))[:, 1] for name in ("series", "noisy copy"))
    assert x == approx(stats.zscore(X.cumsum(), ddof=1))
    r = np.corrcoef(x, y)[0, 1]
    assert list(frame.numbers.values()) == approx([r, 2 - 2 * r, 2 - 2 * r])


def test_pca_against_regression():
    frame = figures.pca_against_regression(X, Y).frame_at(N=30, angle=-30)
    cos, sin = np.sqrt(3) / 2, -0.5
    run, rise = PCA().fit(np.column_stack([X, Y])).components_[0]
    assert frame.numbers == approx(
        {
            "vertical squares": ((DY - sin / cos * DX) ** 2).sum(),
            "regression angle": np.degrees(np.arctan(np.polyfit(X, Y, 1)[0])),
            "squares across": ((cos * DY - sin * DX) ** 2).sum(),
            "squares along": ((cos * DX + sin * DY) ** 2).sum(),
            "along + across": DX @ DX + DY @ DY,
            "principal angle": np.degrees(np.arctan(rise / run)),
        }
    )
    for name in ("square along", "square across"):
        sides = np.diff(points(trace(frame, name)), axis=0)
        assert sides[:2] @ sides[:2].T == approx(sides[0] @ sides[0] * np.eye(2))


@pytest.mark.parametrize(
    "matrix", [*figures.REGIMES.values(), [[1, 2, 3], [2, 4, 6], [1, 2, 3]], [[0, 0], [0, 0]]]
)
def test_the_pseudoinverse_at_any_rank(matrix):
    y = np.array([-1.5, 0.25, 2])[: len(matrix)]
    frame = figures.pseudoinverse(matrix).drag(0, y).frame
    w = np.linalg.pinv(matrix) @ y
    label = next(t for t in frame.traces if t.get("text") == ["ŵ"])
    assert points(label)[0] == approx(w)
    assert frame.numbers["‖y − ŷ‖"] == approx(np.linalg.norm(y - np.array(matrix) @ w))


def test_the_pseudoinverse_of_a_typed_map():
    V, W = gf.Euclidean("V", 2), gf.Euclidean("W", 3)
    f = gf.linear_map(V, W, [[1, 0], [1, 1], [1, 2]])
    assert figures.pseudoinverse(f, W.vector([1, 2, 4])).numbers()["ŵ"] == "(0.8333, 1.5)"
    with pytest.raises(gf.SpaceMismatch):
        figures.pseudoinverse(f, gf.Euclidean("U", 3).zero())


@pytest.mark.parametrize("intercept", [True, False])
def test_the_geometry_of_a_weighted_fit(intercept):
    design, weights = np.column_stack([X**0, X, X**2])[:, 1 - intercept :], 1 + np.arange(30.0)
    peer = sm.WLS(Y, design, weights).fit()
    frame = figures.fit_geometry(gf.least_squares(design, Y, weights=weights)).frame
    assert frame.numbers["‖y − ŷ‖²"] == approx(peer.ssr)
    assert frame.numbers["cos² θ"] == approx(peer.rsquared)
    fitted, y = points(trace(frame, "residual"))
    assert fitted @ (y - fitted) == 0
    assert (y[2] / y[1]) ** 2 == approx(peer.ssr / peer.ess)


def test_the_geometry_of_nested_fits():
    data = {"x": X, "y": Y}
    small, large = gf.lm("y ~ x", data), gf.lm("y ~ x + I(x**2)", data)
    gain = figures.fit_geometry(large, small).numbers()["‖ŷ − ȳ‖²"]
    assert gain == approx(np.polyfit(X, Y, 1, full=True)[1] - np.polyfit(X, Y, 2, full=True)[1])
    with pytest.raises(gf.InvalidData, match="not nested"):
        figures.fit_geometry(small, large)


def test_whitening_stages():
    sources = np.random.default_rng(0).uniform(size=(500, 2))
    data = sources @ [[2, 1], [1, 1.5]] * 3
    figure = figures.whitening_stages(*data.T)

    def drawn(**settings):
        return points(figure.frame_at(**settings).traces[2])

    variances = PCA().fit(data).explained_variance_
    assert list(figure.numbers(stage="rotated").values()) == approx([*variances, 0])
    assert drawn(stage="whitened") == approx(stats.zscore(drawn(stage="rotated"), ddof=1))
    assert np.cov(drawn(stage="whitened", rotation=35).T) == approx(np.eye(2))
    assert np.abs(np.corrcoef(drawn(stage="separated").T, sources.T)[:2, 2:]).max(1).min() > 0.99
    ellipse = points(figure.frame.traces[1])
    assert (ellipse @ np.linalg.inv(np.cov(data.T)) * ellipse).sum(axis=1) == approx(4)


def test_diagnostics():
    frame = pd.DataFrame({"x": X, "y": Y}, index=[f"<{k}>" for k in range(30)])
    found = figures.diagnostics(gf.lm("y ~ x", frame)).frame
    peer = sm.OLS(Y, sm.add_constant(X)).fit()
    influence = peer.get_influence()
    residuals, quantiles, scale, leverage = (points(t) for t in found.traces if "hovertext" in t)
    assert approx(np.array([peer.fittedvalues, peer.resid])) == residuals.T
    assert np.sort(quantiles[:, 0]) == approx(sm.ProbPlot(Y, a=3 / 8).theoretical_quantiles)
    assert (np.argsort(quantiles[:, 0]) == np.argsort(influence.resid_studentized_internal)).all()
    assert scale[:, 1] ** 2 == approx(np.abs(influence.resid_studentized_internal))
    assert (
        approx(np.array([influence.hat_matrix_diag, influence.resid_studentized_external]))
        == leverage.T
    )
    assert found.numbers["most influential row"] == f"<{influence.cooks_distance[0].argmax()}>"


def test_a_large_fit_is_thinned_and_keeps_its_outliers():
    x, noise = np.random.default_rng(0).standard_normal((2, 100_000))
    noise[[777, 31_337]] = 9, -8
    figure = figures.diagnostics(gf.least_squares(np.column_stack([x**0, x]), x + noise))
    dots = figure.frame.traces[0]
    assert len(dots["x"]) < 5000 and {"row 777", "row 31337"} <= set(dots["hovertext"])
    assert "outlier" in figure.frame.note


def test_scree_and_biplot():
    data = np.random.default_rng(0).standard_normal((40, 3)) @ [[3, 1, 0], [0, 2, 1], [1, 0, 1]]
    peer = PCA().fit(data)
    frame = figures.scree_and_biplot(gf.pca(data), components=(0, 2)).frame
    assert trace(frame, "share")["y"] == approx(peer.explained_variance_ratio_)
    scores = points(next(t for t in frame.traces if "hovertext" in t))
    assert np.abs(scores) == approx(np.abs(peer.transform(data)[:, [0, 2]]))


def test_diagnostics_count_rows_as_the_caller_does():
    design = np.column_stack([np.ones(6, dtype=int), np.arange(6)])
    fit = gf.least_squares(design, [1, 2, 3.5, 4, 5, 20], weights=[0, 1, 1, 1, 1, 1])
    assert figures.diagnostics(fit).frame.numbers["most influential row"] == "5"
