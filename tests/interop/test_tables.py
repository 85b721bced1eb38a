"""Tables as people hold them give the result of clean ones, or an error that names the cause."""

import datetime
import io
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pytest
from numpy.testing import assert_allclose

import gelfand as gf

CLEAN = pd.DataFrame(
    {
        "y": [4.2, 5.1, 4.9, 7.4, 8.1, 3.9, 6.0, 2.5],
        "x": [1, 2, 2, 3, 3, 1, 2, 1],
        "site": ["north", "south"] * 4,
    }
)
NUMERIC = CLEAN[["y", "x"]]

READERS = {
    "pandas": lambda text: pd.read_csv(io.StringIO(text)),
    "pandas on Arrow": lambda text: pd.read_csv(io.StringIO(text), dtype_backend="pyarrow"),
    "Polars": lambda text: pl.read_csv(io.StringIO(text)),
    "Arrow": lambda text: pyarrow.csv.read_csv(io.BytesIO(text.encode())),
    "dict": lambda text: pd.read_csv(io.StringIO(text)).to_dict("list"),
}
WRITERS = {
    "plain": lambda frame: frame.to_csv(index=False),
    "spaces": lambda frame: frame.to_csv(index=False).replace(",", " , "),
    "row numbers": lambda frame: frame.to_csv(),
    "shuffled row numbers": lambda frame: frame.set_axis([5, 2, 9, 0, 7, 1, 3, 12]).to_csv(),
    "row names": lambda frame: frame.set_axis(list("abcdefgh")).to_csv(),
    "reset index": lambda frame: frame.reset_index().to_csv(index=False),
    "closing commas": lambda frame: frame.to_csv(index=False, lineterminator=",\n"),
}


@pytest.fixture(params=READERS)
def read(request):
    return READERS[request.param]


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_files_give_the_result_of_the_clean_frame(read, write):
    data, clean = read(write(CLEAN)), gf.lm("y ~ .", CLEAN)
    fit = gf.lm("y ~ .", data)
    assert fit.params.to_dict() == pytest.approx(clean.params.to_dict())
    assert_allclose(fit.predict(CLEAN), clean.fitted)
    assert_allclose(clean.predict(data), clean.fitted)

    data, clean = read(write(NUMERIC)), gf.pca(NUMERIC)
    assert gf.pca(data).axes.codomain.labels == ("y", "x")
    assert_allclose(gf.pca(data).scores, clean.scores, atol=1e-12)
    assert_allclose(clean.transform(data), clean.scores, atol=1e-12)

    fit, clean = (gf.least_squares(X, np.arange(8.0)) for X in (data, NUMERIC))
    assert fit.params.to_dict() == pytest.approx(clean.params.to_dict())
    assert_allclose(fit.predict(data), clean.fitted)


def test_a_variable_called_index_stays_one():
    data = NUMERIC.assign(index=np.arange(1, 9))
    assert list(gf.lm("y ~ .", data).params.index) == ["Intercept", "x", "index"]
    assert gf.lm("y ~ index", NUMERIC.reset_index()).rank == 2


def test_a_nameless_column_that_may_be_a_variable_is_refused(read):
    with pytest.raises(gf.InvalidData, match="no header"):
        gf.lm("y ~ .", read(CLEAN.set_axis([0, 1, 2, 3] * 2).to_csv()))


@pytest.mark.parametrize("marker", [" NA", " N/A", " nan", " NULL", "-", "?", ".", "#REF!", "-99"])
def test_a_marker_of_missing_values_is_no_level(read, marker):
    data = read(CLEAN.assign(site=[marker, *CLEAN.site[1:]]).to_csv(index=False))
    with pytest.raises(gf.InvalidData, match=r"'site'.*may mark missing values"):
        gf.lm("y ~ x + site", data)
    assert gf.lm("y ~ x + factor(site)", data).rank == 4


@pytest.mark.parametrize("levels", [["-", "+"], ["--", "+-"], ["Na", "K"], ["None", "Some"]])
def test_levels_that_only_resemble_markers(levels):
    assert gf.lm("y ~ g", CLEAN.assign(g=levels * 4)).rank == 2


def test_a_blank_among_padded_numbers_is_missing():
    data = READERS["Polars"]("y, x\n1, 2\n3, \n2, 5\n7, 6\n")
    assert gf.lm("y ~ x", data).dropped == [1]


def test_a_row_of_totals_is_no_observation(read):
    totalled = pd.concat([CLEAN, NUMERIC.sum().to_frame().T.assign(site="Total")])
    with pytest.raises(gf.InvalidData, match="total of the others"):
        gf.lm("y ~ x", read(totalled.to_csv(index=False)))
    with pytest.raises(gf.InvalidData, match="total of the others"):
        gf.pca(read(totalled[["y", "x"]].to_csv(index=False)))
    assert gf.lm("y ~ x", CLEAN.assign(site=[*CLEAN.site[1:], "All"])).nobs == 8


@pytest.mark.parametrize("values", [[3, 1, None, 2], ["c", "a", None, "b"]])
def test_an_arrow_dictionary_is_a_factor(values):
    parts = [pa.array(part).dictionary_encode() for part in (values, values[::-1])]
    table = pa.table({"g": pa.chunked_array(parts), "y": CLEAN.y})
    expected = gf.lm("y ~ factor(g)", {"g": values + values[::-1], "y": CLEAN.y})
    for data in (table, table.to_pandas(types_mapper=pd.ArrowDtype)):
        fit = gf.lm("y ~ g", data)
        assert fit.dropped == [2, 5]
        assert_allclose(fit.params, expected.params)
        for method in (gf.pca, lambda X: gf.least_squares(X, CLEAN.y)):
            with pytest.raises(gf.InvalidData, match=r"'g'.*categories"):
                method(data)


def test_an_ordered_dictionary_keeps_its_baseline():
    g = pa.array(pd.Categorical(CLEAN.site, ["south", "north"], ordered=True))
    assert list(gf.lm("y ~ g", {"g": g, "y": CLEAN.y}).params.index)[1] == "g[T.north]"


def test_series_in_a_dict_are_paired_by_label():
    found = gf.covariance({"y": CLEAN.y, "x": CLEAN.x[::-1]})
    assert_allclose(found.to_numpy(), NUMERIC.cov())


TOKYO = pd.date_range("2024-03-01 09:00", periods=4, freq="h", tz="Asia/Tokyo").repeat(2)
HOLDERS = {
    "pandas": pd.Series,
    "list": list,
    "Polars": lambda times: pl.from_pandas(pd.Series(times)),
    "Arrow": lambda times: pa.array(pd.Series(times)),
    "pandas on Arrow": lambda times: pd.arrays.ArrowExtensionArray(pa.array(pd.Series(times))),
}
KINDS = {
    "with a zone": TOKYO,
    "without a zone": TOKYO.tz_localize(None),
    "durations": TOKYO - TOKYO[0],
    "times of day": TOKYO.time,
}


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
@pytest.mark.parametrize("term", ["t", "factor(t)"])
@pytest.mark.parametrize("kind", KINDS)
def test_times_of_another_kind_are_refused(kind, term, hold):
    fit = gf.lm(f"y ~ {term}", {"t": hold(KINDS[kind]), "y": CLEAN.y})
    assert_allclose(fit.predict({"t": list(KINDS[kind])}), fit.fitted)
    for other in KINDS.keys() - {kind}:
        with pytest.raises(gf.InvalidData, match=f"holds.*{other}|never saw"):
            fit.predict({"t": hold(KINDS[other])})


@pytest.mark.parametrize("hold", HOLDERS.values(), ids=HOLDERS)
@pytest.mark.parametrize("term", ["factor(t)", "interaction(t, k)", "t"])
def test_instants_show_in_their_own_zone_and_predict_in_any(term, hold):
    fit = gf.lm(f"y ~ {term}", {"t": hold(TOKYO), "y": CLEAN.y, "k": "a"})
    assert term == "t" or "2024-03-01 10:00:00+09:00" in fit.params.index[1]
    assert_allclose(fit.predict({"t": hold(TOKYO.tz_convert("UTC")), "k": "a"}), fit.fitted)


@pytest.mark.parametrize(
    ("times", "levels"),
    [
        (pd.period_range("2024-11", periods=3, freq="M"), ["2024-11", "2024-12", "2025-01"]),
        (pd.to_timedelta([2, 10, 30], "D"), ["2 days", "10 days", "30 days"]),
        ([datetime.time(k) for k in (8, 9, 14)], ["08:00:00", "09:00:00", "14:00:00"]),
        ([datetime.date(2024, 1, k) for k in (1, 2, 3)], [f"2024-01-0{k}" for k in (1, 2, 3)]),
    ],
)
def test_levels_that_are_times_keep_their_form_and_order(times, levels):
    fit = gf.lm("y ~ 0 + factor(t)", {"t": times[::-1], "y": [3.0, 2, 1]})
    assert list(fit.params.index) == [f"factor(t)[{level}]" for level in levels]
    assert_allclose(fit.params, [1, 2, 3])


def test_periods_of_another_length_are_refused():
    months = pd.period_range("2024-01", periods=8, freq="M")
    with pytest.raises(gf.InvalidData, match="held periods of frequency M"):
        gf.lm("y ~ t", {"t": months, "y": CLEAN.y}).predict({"t": months.asfreq("Y")})


def test_times_with_and_without_a_zone_do_not_mix():
    local = TOKYO.tz_localize(None)
    with pytest.raises(gf.InvalidData, match="'t' has a time zone and 'u' has none"):
        gf.lm("y ~ 0 + I(t - u)", {"t": TOKYO, "u": local, "y": CLEAN.y})
    with pytest.raises(gf.InvalidData, match="mixes times"):
        gf.lm("y ~ t", {"t": [*TOKYO[:4], *local[4:]], "y": CLEAN.y})


def test_times_from_outside_the_table_are_not_counted_in_ticks():
    with pytest.raises(gf.InvalidData, match="make it a column"):
        gf.lm("y ~ I(t - u)", {"t": TOKYO, "y": CLEAN.y}, context={"u": pd.Series(TOKYO[::-1])})


def test_one_row_of_a_frame_predicts():
    fit = gf.lm("y ~ x + site", CLEAN)
    assert_allclose(fit.predict(CLEAN.iloc[3]), fit.fittedvalues[3])


def test_an_unused_entry_of_a_dict_may_have_any_length():
    assert gf.lm("y ~ x", {"authors": ["a", "b"], **CLEAN}).nobs == 8


def test_a_frame_without_columns_explains_nothing():
    assert gf.least_squares(CLEAN[[]], CLEAN.y).rss == pytest.approx(CLEAN.y @ CLEAN.y)


def test_dicts_need_no_extra():
    script = """
import sys
sys.modules.update(pandas=None, formulaic=None, narwhals=None, polars=None, pyarrow=None)
import gelfand as gf
print(gf.autoregression(gf.datasets.sunspots()).order, gf.pca(gf.datasets.stackloss()).rank)
try:
    gf.pca({"a": [1, 2], "b": ["x", None]})
except gf.InvalidData as error:
    print(error)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert result.stdout.startswith("9 4\ncolumn 'b' of the data holds text"), result.stderr


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_any_frame_gives_coordinates_in_the_order_of_the_labels(make):
    V = gf.Euclidean("V", labels=["a", "b"])
    xs = (V**2).vector(make({"b": [1.0, 2.0], "a": [3.0, 4.0]}))
    assert xs.to_numpy().tolist() == [[3, 1], [4, 2]]
