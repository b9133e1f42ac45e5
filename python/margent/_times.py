"""Dates and durations as numbers. Calendar ones become seconds, and with no zone are in UTC."""

from datetime import date, datetime, timedelta, timezone
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Floats
from ._parameters import number

Date: TypeAlias = float | date | np.datetime64 | str
Duration: TypeAlias = float | timedelta | np.timedelta64

_SECOND = np.timedelta64(1, "s")
_EPOCH = np.datetime64(0, "s")


def as_date(t: Any) -> float:
    if type(t) is float:
        return t
    if isinstance(t, str):
        try:
            t = datetime.fromisoformat(t)
        except ValueError:
            raise ValueError(f"t must be a number or an ISO 8601 date, got {t!r}") from None
    if isinstance(t, datetime):
        return (t if t.tzinfo else t.replace(tzinfo=timezone.utc)).timestamp()
    if isinstance(t, date | np.datetime64):
        return float((np.datetime64(t) - _EPOCH) / _SECOND)
    return as_duration("t", t)


def is_calendar_duration(value: Any) -> bool:
    return isinstance(value, timedelta | np.timedelta64)


def as_duration(name: str, value: Any) -> float:
    if is_calendar_duration(value):
        return float(np.timedelta64(value) / _SECOND)
    return number(name, value)


def as_dates(t: Any, rows: int) -> Floats | None:
    """One date for each row. A single date is that of them all."""
    if t is None:
        return None
    dates = np.asarray(t)
    if dates.shape not in ((), (rows,)):
        raise ValueError(f"t must be one date or have shape ({rows},), got {dates.shape}")
    if dates.dtype.kind in "mM":
        dates = (dates - _EPOCH if dates.dtype.kind == "M" else dates) / _SECOND
    elif dates.dtype.kind not in "iuf":
        dates = np.array([as_date(one) for one in dates.flat])
    return np.full(rows, dates, dtype=np.float64)
