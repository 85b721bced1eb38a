import pickle
from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import gelfand as gf

NAMES = ["a", "b", "c", "d"]

RESULTS = {
    "centre": (gf.centre, np.asarray),
    "covariance": (gf.covariance, lambda found: found.to_numpy()),
    "correlation": (gf.correlation, lambda found: found.to_numpy()),
    "mahalanobis": (gf.mahalanobis, np.asarray),
    "pca": (gf.pca, lambda found: np.asarray(found.scores)),
    "whiten": (gf.whiten, lambda found: np.asarray(found.scores)),
    "cca": (lambda x: gf.cca(x, np.arange(60.0)), lambda found: np.asarray(found.x.scores)),
    "sobi": (gf.sobi, lambda found: np.asarray(found.scores)),
    "ica": (gf.ica, lambda found: np.asarray(found.scores)),
    "autoregression": (lambda x: gf.autoregression(x, 1), lambda m: np.asarray(m.forecast(2))),
}

HOLDERS = {
    "pandas": lambda X: pd.DataFrame(X, columns=NAMES),
    "nullable": lambda X: pd.DataFrame(X, columns=NAMES).convert_dtypes(),
    "arrow": lambda X: pd.DataFrame(X, columns=NAMES).convert_dtypes(dtype_backend="pyarrow"),
    "polars": lambda X: pl.DataFrame(X, schema=NAMES),
    "arrow table": lambda X: pa.table(dict(zip(NAMES, X.T, strict=True))),
    "dict": lambda X: dict(zip(NAMES, X.T.tolist(), strict=True)),
    "records": lambda X: np.rec.fromarrays(X.T, names=NAMES),
    "exact": lambda X: X.astype(int).tolist(),
    "int16": lambda X: X.astype(np.int16),
    "float32": lambda X: np.asfortranarray(X, dtype=np.float32),
    "vectors": lambda X: [gf.Euclidean("U", 4).vector(row) for row in X],
}


@pytest.fixture
def X(rng):
    return np.round(300 * rng.uniform(size=(60, 4)) ** 4 @ rng.normal(size=(4, 4)))


@pytest.fixture
def frame(X):
    return pd.DataFrame(X, [f"row{k}" for k in range(60)], NAMES)


@pytest.mark.parametrize("holder", HOLDERS)
@pytest.mark.parametrize("name", RESULTS)
def test_every_holder_gives_the_same_result(X, name, holder):
    method, read = RESULTS[name]
    tolerance = 1e-4 if name == "ica" else 1e-9
    assert_allclose(read(method(HOLDERS[holder](X))), read(method(X)), atol=tolerance)


@pytest.mark.parametrize("name", RESULTS)
def test_changing_the_array_later_changes_nothing(X, name):
    method, read = RESULTS[name]
    expected, found = read(method(X.copy())), method(X)
    X[:] = np.nan
    assert np.array_equal(read(found), expected)
    read(found)[...] = 0
    assert np.array_equal(read(pickle.loads(pickle.dumps(found))), expected)


@pytest.mark.parametrize("name", RESULTS)
def test_a_missing_value_is_named(X, frame, name):
    X[7, 2] = frame.iloc[7, 2] = np.nan
    with pytest.raises(gf.InvalidData, match=r"row 7, column 2 .* missing"):
        RESULTS[name][0](X)
    for holder in (frame, frame.convert_dtypes(), pl.from_pandas(frame)):
        with pytest.raises(gf.InvalidData, match=r"row 7 of column 'c' .* missing"):
            RESULTS[name][0](holder)


def test_labels_are_kept(frame):
    found = gf.pca(frame)
    assert found.axes.codomain.labels == gf.covariance(frame).codomain.labels == tuple(NAMES)
    assert list(found.to_frame().columns) == ["PC1", "PC2", "PC3", "PC4"]
    assert found.to_frame().index.equals(frame.index)
    assert list(gf.autoregression(frame, 2).fit.resid.index) == list(frame.index[2:])


def test_new_columns_are_matched_by_name(frame):
    found, new = gf.pca(frame), frame.iloc[5:8, ::-1].assign(note="text")
    for holder in (new, pl.from_pandas(new), new.to_dict("list")):
        assert_allclose(found.transform(holder), np.asarray(found.scores)[5:8], atol=1e-10)
    assert list(found.to_frame(new).index) == ["row5", "row6", "row7"]
    with pytest.raises(gf.InvalidData, match="lack 'b'"):
        found.transform(new.drop(columns="b"))
    with pytest.raises(gf.InvalidData, match="4 columns"):
        found.transform(np.ones((3, 5)))
    with pytest.raises(gf.SpaceMismatch):
        found.transform((gf.Euclidean("W", 4) ** 1).vector([[1, 2, 3, 4]]))


def test_one_new_observation(frame):
    found = gf.pca(frame)
    for row in (frame.iloc[3, ::-1], frame.iloc[3].to_dict(), frame.iloc[3].to_numpy()):
        assert_allclose(found.transform(row), np.asarray(found.scores)[3:4], atol=1e-10)


def test_rows_are_paired_by_label(frame):
    w = pd.Series(np.arange(1.0, 61), frame.index)
    assert gf.isclose(gf.covariance(frame, weights=w[::-1]), gf.covariance(frame, weights=w))
    assert gf.isclose(gf.covariance(frame, frame[::-1]), gf.covariance(frame, frame))
    with pytest.raises(gf.InvalidData, match="label"):
        gf.cca(frame, frame.reset_index(drop=True))


def test_each_column_keeps_its_own_precision(rng):
    u, v = rng.normal(size=(2, 50)).astype(np.float32)
    assert (
        gf.pca(pd.DataFrame({"u": u, "v": v, "sum": u + v, "t": 1.8e9 + np.arange(50)})).rank == 3
    )


def test_the_bundled_data_sets():
    longley = gf.datasets.longley()
    expected = gf.pca(pd.DataFrame(longley, dtype=float), scale=True).variances
    assert_allclose(gf.pca(longley, scale=True).variances, expected, rtol=1e-9)
    assert gf.autoregression(gf.datasets.sunspots()["activity"]).order == 9


def test_labels_stay_text(X):
    found = gf.autoregression({r"$\input{x}": X[:, 0], "b": X[:, 1]}, 1)
    assert r"\input{x}" not in found._repr_latex_()


DATES = pd.date_range("2020-01-01", periods=3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gf.pca(pd.DataFrame({"a": [1, 2], "state": ["x", "y"]})), "'state'.*text"),
        (lambda: gf.pca(pl.DataFrame({"a": [1, 2], "state": ["x", "y"]})), "'state'.*text"),
        (lambda: gf.pca({"a": [1, 2, 3], "b": [1, "n/a", 3]}), "'b'.*text.*n/a"),
        (lambda: gf.pca(pd.DataFrame({"a": ["1", "2", "3", "?"]})), r"'a'.*text.*\?"),
        (lambda: gf.pca(pd.DataFrame({"g": pd.Categorical([1, 2])})), "'g'.*categories"),
        (lambda: gf.pca(pd.DataFrame({"a": [1, 2, 4], "day": DATES})), "'day'.*dates"),
        (
            lambda: gf.pca(pl.DataFrame({"a": [1.0, 2.0, 4.0], "day": list(DATES.date)})),
            "'day'.*dates",
        ),
        (lambda: gf.pca(pl.DataFrame({"a": [1, 2]}).lazy()), "collect"),
        (lambda: gf.pca(pd.DataFrame([[1, 2], [3, 5]], columns=["a", "a"])), "named 'a'"),
        (lambda: gf.pca({"a": [1, 2, 3], "b": [1, 2]}), "differ in length"),
        (lambda: gf.pca({"a": pd.Series([1, 2]), "b": pd.Series([1, 2], [1, 2])}), "label"),
        (lambda: gf.pca({"a": pd.Series([1, 2]), "b": pd.Series([1, 2, 3])}), "differ in length"),
        (lambda: gf.pca(pd.read_csv(StringIO(",a\n0.5,5\n0.1,3"))), "no header"),
        (lambda: gf.pca(pl.read_csv(StringIO(",a\n0,5\n0,3"))), "no header"),
        (lambda: gf.pca(pd.read_csv(StringIO("a,b,c\n1,5,\n2,3,"))), "Drop that column"),
        (lambda: gf.pca(pd.read_csv(StringIO("a;b\n1;5\n2;3"))), "separator"),
        (lambda: gf.pca({}), "no columns"),
        (lambda: gf.pca(np.ones((3, 0))), "no columns"),
        (lambda: gf.pca("data.csv"), "Read a file"),
        (lambda: gf.pca(np.ones((2, 2, 2))), "row per observation"),
        (lambda: gf.pca([]), "at least 2"),
        (lambda: gf.covariance([[1.0, 2.0]]), "at least 2"),
        (lambda: gf.covariance(np.array([1j, 2j])), "complex"),
        (lambda: gf.covariance([1.0, np.inf]), "infinite"),
        (lambda: gf.covariance([1e200, -1e200]), "range"),
        (lambda: gf.covariance([1e-200, -1e-200]), "range"),
        (lambda: gf.covariance([1, 2, 3], [1, 2]), "as many"),
        (lambda: gf.covariance([1, 2, 3], weights=[1, -1, 1]), "row 1.*negative"),
        (lambda: gf.covariance([1, 2, 3], weights=[0, 0, 1]), "above 0"),
        (lambda: gf.pca(np.ones((5, 2))), "nothing varies"),
        (lambda: gf.pca({"a": [1.0, 2, 4], "k": [0.1] * 3}, scale=True), "'k'.*constant"),
        (lambda: gf.correlation({"a": [1.0, 2], "k": [0.3, 0.1 + 0.2]}), "'k'.*constant"),
        (lambda: gf.standardize([[1, 5], [2, 5]]), "constant"),
        (lambda: gf.pca(np.eye(3), 2), "components="),
        (lambda: gf.pca(np.eye(3), components=3), "rank 2"),
        (lambda: gf.pca(np.eye(3), metric=-np.eye(3)), "positive definite"),
        (lambda: gf.pca(np.eye(3), True, metric=np.eye(3)), "not both"),
        (lambda: gf.pca(np.eye(3)).reconstruct([2]), "from 0 to 1"),
        (lambda: gf.pca((gf.Euclidean("V", 2) ** 3).symbol("x")), "symbols"),
        (lambda: gf.whiten(np.eye(3), "cholesky"), "'zca' or 'pca'"),
        (lambda: gf.ica(np.eye(3, 500)), "transpose"),
        (lambda: gf.ica(np.eye(9, 2), seed=None), "seed"),
        (lambda: gf.sobi(np.eye(9, 2), lags=9), "from 1 to 7"),
        (lambda: gf.sobi(np.eye(9, 2), lags=[]), "at least one lag"),
        (lambda: gf.autoregression([1, 3, 2, 5, 4], 2), "from 0 to 1"),
        (lambda: gf.autoregression([1, 3, 2, 5, 4], 1.5), "whole number"),
        (lambda: gf.autoregression([1, 3, 2, 5, 4], criterion="hq"), "'aic' or 'bic'"),
        (lambda: gf.autoregression([1, 3, 2, 5, 4]).forecast(0), "steps"),
        (lambda: gf.autoregression(pd.Series([1.0, 3, 2], DATES[::-1])), "order of time"),
        (lambda: gf.ica(np.eye(9, 2), progress=np.ones(2)), "progress"),
        (lambda: gf.sobi(np.eye(9, 2), progress=lambda step: None), "progress"),
        (lambda: gf.mean(pl.col("a")), "Expr"),
        (lambda: gf.mean({"a": pa.table({"b": [1, 2]})}), "one value a row"),
        (lambda: gf.mahalanobis((gf.Euclidean("U") ** 4).symbol("x")), "symbols"),
        (lambda: gf.autocorrelation([2, 2, 2]), "constant"),
        (lambda: gf.autocorrelation(np.eye(3)), "one series"),
    ],
)
def test_bad_input_gets_a_typed_error(call, message):
    with pytest.raises(gf.InvalidData, match=message):
        call()


def test_lags_that_depend_on_each_other_are_refused():
    with pytest.raises(gf.NotEstimable, match="lower the order"):
        gf.autoregression(np.arange(20.0), 2)


def test_a_labelled_metric_is_matched_by_name(cloud):
    frame, gram = pd.DataFrame(cloud, columns=list("abcd")), np.diag([1.0, 2, 3, 4]) + 0.5
    shuffled = pd.DataFrame(gram, list("abcd"), list("abcd")).loc[list("cadb"), list("dcba")]
    expected = np.sort(np.linalg.eigvals(np.cov(cloud.T) @ gram))[::-1]
    assert np.allclose(gf.pca(frame, metric=shuffled).variances, expected)
    unindexed = pl.from_pandas(shuffled.loc[shuffled.columns])
    assert np.allclose(gf.pca(frame, metric=unindexed).variances, expected)


def test_a_labelled_sequence_is_matched_by_name(cloud):
    frame = pd.DataFrame(cloud, columns=list("abcd"))
    found, shuffled = gf.pca(frame), gf.centre(frame[list("cadb")])
    assert np.allclose(found.transform(shuffled), found.transform(cloud - cloud.mean(axis=0)))


def test_new_data_with_a_gap_in_a_column_that_no_score_reads(cloud):
    found = gf.pca(np.column_stack([cloud, np.ones(60)]))
    with pytest.raises(gf.InvalidData, match="row 0, column 4"):
        found.transform([[1, 2, 3, 4, np.nan]])


@pytest.mark.parametrize("statistic", [gf.standardize, gf.correlation, gf.autocorrelation])
def test_abstract_sequences_are_refused_in_plain_words(statistic):
    with pytest.raises(gf.InvalidData, match="this needs numbers"):
        statistic((gf.R**4).symbol("x"))
