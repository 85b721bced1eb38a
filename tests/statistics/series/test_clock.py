"""The times of a series: however they are held, the rows must run forward evenly."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import gelfand as gf

N = 40
X = np.sin(np.arange(N)) + np.arange(N) % 3
DAYS = pd.date_range("2023-12-20", periods=N)
MONTHS = pd.date_range("2019-03-01", periods=N, freq="MS")

METHODS = {
    "autoregression": lambda x: np.ravel(gf.autoregression(x, 2).forecast(2)),
    "autocovariance": lambda x: gf.autocovariance(x, 1).to_numpy().ravel(),
    "autocorrelation": lambda x: np.ravel(gf.autocorrelation(x, 3)),
    "partial": lambda x: np.ravel(gf.partial_autocorrelation(x, 3)),
    "sobi": lambda x: np.ravel(gf.sobi(x).scores),
}

DATES = {
    "days": DAYS,
    "month ends": pd.date_range("2019-01-31", periods=N, freq="ME"),
    "half months": pd.date_range("2019-01-01", periods=N, freq="SMS"),
    "working days": pd.bdate_range("2024-01-03", periods=N),
    "working days in Tokyo": pd.bdate_range("2024-01-03", periods=N, tz="Asia/Tokyo"),
    "hours as summer begins": pd.date_range("2024-03-30", periods=N, freq="h", tz="Europe/Paris"),
    "days as summer ends": pd.date_range("2024-10-10", periods=N, tz="Europe/Paris"),
    "objects": pd.Index(DAYS.date),
    **{form: DAYS.strftime(form) for form in ("%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", " %d %b %Y")},
    **{form: MONTHS.strftime(form) for form in ("%Y-%m", "%B %Y", "%d.%m.%Y")},
    "quarters": pd.period_range("2001Q2", periods=N, freq="Q").astype(str),
}
NUMBERS = {
    "years": pd.Index(np.arange(1950, 1950 + N)),
    "decades": pd.Index(np.arange(1600, 1600 + 10 * N, 10)),
    "years as text": pd.Index(np.arange(1950, 1950 + N)).astype(str),
    "fractions of years": pd.Index(np.round(1949 + np.arange(N) / 12, 3)),
    "coded months": MONTHS.strftime("%Y%m").astype(int).rename("date"),
    "coded days": DAYS.strftime("%Y%m%d").astype(int).rename("date"),
    "named steps": pd.Index(np.arange(N), name="t"),
}
INDEXES = {
    **DATES,
    **NUMBERS,
    "periods": MONTHS.to_period("M"),
    "durations": pd.to_timedelta(np.arange(N), "min"),
    "categories": pd.CategoricalIndex(DAYS),
    "year and month": pd.MultiIndex.from_arrays([MONTHS.year, MONTHS.month]),
    "site and date": pd.MultiIndex.from_arrays([["north"] * N, DAYS]),
    "site and year": pd.MultiIndex.from_product([["a"], range(N)], names=["site", "year"]),
}
FAULTS = {
    "order of time": np.arange(N)[::-1],
    "evenly spaced": np.delete(np.arange(N), 21),
    "same time twice|no header": np.r_[np.arange(N), np.arange(N)],
}


def check(holding, method=METHODS["autoregression"]):
    """`holding` takes the positions of the rows to keep."""
    assert_allclose(method(holding(np.arange(N))), method(X), atol=1e-12)
    for message, rows in FAULTS.items():
        with pytest.raises(gf.InvalidData, match=message):
            method(holding(rows))


@pytest.mark.parametrize("name", INDEXES)
def test_times_in_the_index(name):
    check(lambda rows: pd.Series(X, INDEXES[name]).iloc[rows])
    check(lambda rows: pd.DataFrame({"x": X}, INDEXES[name]).iloc[rows])


@pytest.mark.parametrize("holder", [pd.DataFrame, pl.from_pandas, pa.table, dict])
@pytest.mark.parametrize("name", [*DATES, *NUMBERS])
def test_times_in_a_column(name, holder):
    frame = pd.DataFrame({"when" if name in DATES else "Year": INDEXES[name], "x": X})
    check(lambda rows: holder(frame.iloc[rows].reset_index(drop=True)))


@pytest.mark.parametrize("read", [pd.read_csv, pl.read_csv])
@pytest.mark.parametrize("name", ["days", "years"])
def test_times_saved_without_a_header(name, read):
    frame = pd.DataFrame({"x": X}, INDEXES[name])
    check(lambda rows: read(io.StringIO(frame.iloc[rows].to_csv())))


@pytest.mark.parametrize("name", METHODS)
def test_every_method_checks_the_times(name):
    check(lambda rows: pd.Series(X, DAYS).iloc[rows], METHODS[name])
    check(lambda rows: pl.DataFrame({"day": DAYS[rows], "x": X[rows]}), METHODS[name])


@pytest.mark.parametrize("name", METHODS)
def test_no_message_advises_splicing(name):
    gappy = np.where(np.arange(N) == 7, np.nan, X)
    series, masked = pd.Series(gappy), np.ma.masked_invalid(gappy)
    holders = [gappy, list(gappy), masked, masked.tolist(), series, series.convert_dtypes()]
    for holder in [*holders, pl.from_pandas(series.to_frame("x")), {"x": masked.tolist()}]:
        with pytest.raises(gf.InvalidData, match=r"row 7.*stretch of the series") as error:
            METHODS[name](holder)
        assert "Drop" not in str(error.value)
    with pytest.raises(gf.InvalidData, match="6 is followed by 8"):
        METHODS[name](series.dropna())


def test_labels_that_are_no_times_leave_the_order_alone():
    expected, shuffled = METHODS["autoregression"](X), np.random.default_rng(0).permutation(N)
    for index in (shuffled, pd.RangeIndex(N)[::-1], [f"run{k}" for k in shuffled]):
        assert_allclose(METHODS["autoregression"](pd.Series(X, index)), expected)


def test_neither_subjects_nor_summers_are_joined():
    subjects = pd.MultiIndex.from_product([[1, 2], range(N // 2)], names=["subject", "t"])
    summers = pd.MultiIndex.from_product([range(2000, 2010), [6, 7, 8, 9]])
    for index, message in ((subjects, "same time twice"), (summers, "evenly spaced")):
        with pytest.raises(gf.InvalidData, match=message):
            gf.autoregression(pd.Series(X, index), 1)


def test_holidays_must_be_declared():
    days = pd.bdate_range("2023-12-01", periods=N, freq="C", holidays=["2023-12-25"])
    assert gf.autoregression(pd.Series(X, days), 1).fit.nobs == N - 1
    with pytest.raises(gf.InvalidData, match="2023-12-22 is followed by 2023-12-26"):
        gf.autoregression(pd.Series(X, list(days)), 1)


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ({"day": [*DAYS[:-1], None]}, "row 39 has no time"),
        ({"day": [*DAYS[:-1].astype(str), None]}, "row 39 has no time"),
        ({"day": [*DAYS[:-1].astype(str), "unknown"]}, "'unknown' cannot be read"),
        ({"year": [f"FY{k}" for k in range(N)]}, "'FY0'.* cannot be read"),
        ({"start": DAYS, "end": DAYS + pd.Timedelta("1h")}, "keep only one"),
    ],
)
def test_times_that_cannot_be_checked_are_refused(times, message):
    with pytest.raises(gf.InvalidData, match=message):
        gf.autoregression(pd.DataFrame({**times, "x": X}), 1)


def test_a_series_of_zeros_has_order_zero():
    assert gf.autoregression(np.zeros(N)).order == 0
