"""Where things stand in a rating chart, in percent from its top left, so that it fits any width."""

import datetime as dt
import math
from collections.abc import Sequence
from typing import NamedTuple

from rankfold.ranks import FIRST_DAN, RANK_WIDTH, STRONGEST_DAN, WEAKEST_KYU, grade
from rankfold.web.pages import MONTHS
from rankfold_publisher.views.players import Step

MOST_LEVELS = 8
MOST_DATES = 5
MOST_DOTS = 120
_SPACINGS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
_MONTH_SPACINGS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 1200)


class Level(NamedTuple):
    y: float
    rating: int
    grade: str


class Dot(NamedTuple):
    x: float
    y: float
    step: Step


class Chart(NamedTuple):
    path: str
    dots: list[Dot]
    levels: list[Level]
    dates: list[tuple[float, str]]
    lowest: float
    highest: float


def chart(history: Sequence[Step], *, graded: bool) -> Chart | None:
    days = [step.date.toordinal() for step in history if step.date]
    if len(history) < 2 or not days:
        return None
    ratings = [step.after for step in history]
    levels = _levels(min(ratings), max(ratings), graded)
    first, last = min(days), max(days)

    def y(rating: float) -> float:
        return round(100 * (levels[-1] - rating) / (levels[-1] - levels[0]), 2)

    def x(day: dt.date | None) -> float:
        return round(100 * ((day.toordinal() if day else first) - first) / (last - first), 2)

    if first < last:
        across = [x(step.date) for step in history]
        dates = [(x(day), label) for day, label in _dates(*map(dt.date.fromordinal, (first, last)))]
    else:
        across, dates = [100 * at / (len(history) - 1) for at in range(len(history))], []
    dots = [Dot(at, y(step.after), step) for at, step in zip(across, history, strict=True)]
    return Chart(
        path=" ".join(f"{dot.x},{dot.y}" for dot in dots),
        dots=[dot for dot in dots if len(dots) <= MOST_DOTS or dot.step.kind in ("adjustment", "reset")],
        levels=[Level(y(level), level, _grade(level) if graded else "") for level in levels],
        dates=dates,
        lowest=min(ratings),
        highest=max(ratings),
    )


def _levels(low: float, high: float, graded: bool) -> range:
    """On the European scale every line is a grade."""
    fitting = (step for step in _SPACINGS if (high - low) / step < MOST_LEVELS - 2)
    spacing = max(next(fitting, math.ceil(high - low)), RANK_WIDTH if graded else 1)
    bottom = math.floor(low / spacing) * spacing
    return range(bottom, max(math.ceil(high / spacing) * spacing, bottom + spacing) + 1, spacing)


def _grade(level: int) -> str:
    on_the_scale = -WEAKEST_KYU <= (level - FIRST_DAN) / RANK_WIDTH < STRONGEST_DAN
    return grade(level) if on_the_scale else ""


def _dates(first: dt.date, last: dt.date) -> list[tuple[dt.date, str]]:
    start, end = first.year * 12 + first.month - (first.day == 1), last.year * 12 + last.month
    if end - start < 2:
        return [(day, f"{day.day} {MONTHS[day.month - 1]}") for day in (first, last)]
    spacing = next((step for step in _MONTH_SPACINGS if (end - start) / step <= MOST_DATES), end)
    days = [dt.date(month // 12, month % 12 + 1, 1) for month in range(start, end) if month % spacing == 0]
    return [(day, str(day.year) if day.month == 1 else MONTHS[day.month - 1]) for day in days]
