"""Kinds of time. NumPy holds them all as ticks, so a `Clock` keeps what the ticks are ticks of."""

from __future__ import annotations

import datetime
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gelfand.errors import InvalidData
from gelfand.interop.cells import Plain, Zone
from gelfand.lazy import pandas
from gelfand.numerics.protocol import Array

_DATES, _DURATIONS = (datetime.date, np.datetime64), (datetime.timedelta, np.timedelta64)
TYPES_OF_TIMES = _DATES, _DURATIONS, (datetime.time,)

LOCAL, ZONED = "times without a zone", "times with a zone"
_DURATION, _OF_DAY = "durations", "times of day"
_LOCALIZE = (
    "Give the times the zone in which they were read off the clock, with tz_localize in pandas or "
    "replace_time_zone in Polars."
)


class Clock(NamedTuple):
    """Only times of one kind can be compared: 9:00 without a zone is no one instant."""

    kind: str
    zone: Zone = None
    period: str | None = None

    def shown(self, ticks: Array) -> Iterable[object]:
        """The times as their owner wrote them."""
        if self.kind.startswith(_OF_DAY):
            return (pandas.Timestamp(0) + pandas.TimedeltaIndex(ticks)).time
        if self.kind == ZONED:
            return pandas.DatetimeIndex(ticks, tz="UTC").tz_convert(self.zone)
        return pandas.DatetimeIndex(ticks).to_period(self.period) if self.period else ticks


def conversion(clock: Clock | None) -> str:
    """How new data come to be like those of a fit."""
    if clock and clock.kind == ZONED:
        return f"{_LOCALIZE} The fit's were in {clock.zone}."
    if clock and clock.kind == LOCAL:
        return "Give them as dates without a zone, as the clocks of the fit's data would show them."
    return "Convert it to the type that it had there."


def require_comparable(clocks: dict[str, Clock | None], where: str) -> None:
    """Refuse an expression that sets instants against times without a zone."""
    names = {clock.kind: name for name, clock in clocks.items() if clock}
    if ZONED in names and LOCAL in names:
        raise InvalidData(
            f"in {where}, {names[ZONED]!r} has a time zone and {names[LOCAL]!r} has none. "
            + _LOCALIZE
        )


def as_times(column: Plain, name: str) -> tuple[Array, Clock] | None:
    """The ticks of the values that are present and their clock, if they are times."""
    values, _, zone, period = column
    if values.dtype == object:
        if isinstance(values[0], _DURATIONS):
            values = np.asarray(pandas.to_timedelta(values))
        elif isinstance(values[0], _DATES):
            zone = _zone(values, name)
            values = np.asarray(pandas.to_datetime(values, utc=True).tz_convert(None))
        elif isinstance(values[0], datetime.time):
            zone = _zone(values, name, may_differ=False)
            spans = pandas.to_timedelta([t.replace(tzinfo=None).isoformat() for t in values])
            return np.asarray(spans), Clock(f"{_OF_DAY} in {zone}" if zone else _OF_DAY)
    if values.dtype.kind not in "mM":
        return None
    if period not in (None, "D"):
        return values, Clock(f"periods of frequency {period}", period=period)
    return values, Clock(_DURATION if values.dtype.kind == "m" else ZONED if zone else LOCAL, zone)


def _zone(times: Array, name: str, may_differ: bool = True) -> Zone:
    """The zone that they share. Instants from several zones are shown in UTC."""
    zones = {str(zone): zone for zone in (getattr(t, "tzinfo", None) for t in times)}
    if len(zones) > 1 and (None in zones.values() or not may_differ):
        raise InvalidData(
            f"column {name!r} mixes times of different zones, or with and without one. Give each "
            "its zone, and convert them to one."
        )
    return datetime.UTC if len(zones) > 1 else zones.popitem()[1]
