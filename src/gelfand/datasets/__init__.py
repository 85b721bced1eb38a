"""Four small data sets in the public domain, as dicts of columns of exact decimals.

The copies are those of the statsmodels package. `pandas.DataFrame(longley(), dtype=float)` makes a
frame of one, and `lm` takes it as it is.
"""

import csv
from decimal import Decimal
from importlib.resources import files

__all__ = ["longley", "macro", "stackloss", "sunspots"]


def _columns(name: str) -> dict[str, list[Decimal]]:
    header, *rows = csv.reader((files(__name__) / f"{name}.csv").read_text("utf-8").splitlines())
    return {label: [Decimal(row[j]) for row in rows] for j, label in enumerate(header)}


def longley() -> dict[str, list[Decimal]]:
    """Employment in the United States, 1947–1962, with six nearly collinear predictors.

    J. W. Longley (1967), "An appraisal of least squares programs for the electronic computer from
    the point of view of the user", Journal of the American Statistical Association 62, 819–841.

    >>> gf.datasets.longley()["employed"][0]
    Decimal('60323')
    """
    return _columns("longley")


def stackloss() -> dict[str, list[Decimal]]:
    """Ammonia lost on 21 days by a plant that oxidizes it to nitric acid.

    K. A. Brownlee (1965), Statistical Theory and Methodology in Science and Engineering, Wiley.

    >>> list(gf.datasets.stackloss())
    ['stack_loss', 'air_flow', 'water_temperature', 'acid']
    """
    return _columns("stackloss")


def sunspots() -> dict[str, list[Decimal]]:
    """Yearly sunspot numbers, 1700–2008, from the US National Geophysical Data Center.

    >>> len(gf.datasets.sunspots()["activity"])
    309
    """
    return _columns("sunspots")


def macro() -> dict[str, list[Decimal]]:
    """Prices, output and rates in the United States by quarter, 1959–2009.

    Compiled by Skipper Seabold from the Federal Reserve Bank of St. Louis (FRED) and the Bureau of
    Labor Statistics.

    >>> gf.datasets.macro()["cpi"][0]
    Decimal('28.98')
    """
    return _columns("macro")
