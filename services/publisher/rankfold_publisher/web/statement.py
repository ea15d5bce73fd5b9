"""A history in rounded figures that still add up, as on a bank statement."""

from collections.abc import Sequence
from typing import NamedTuple

from rankfold_publisher.views.players import RatedGame, Step

DECIMALS = 2


class Line(NamedTuple):
    step: Step
    change: float
    after: float
    games: list[tuple[RatedGame, float]]  # each with its points


def statement(history: Sequence[Step]) -> tuple[list[Line], int]:
    """The lines, and their decimals. A change is the difference of two rounded ratings."""
    figures = [step.after for step in history] + [game.points for step in history for game in step.games]
    decimals = 0 if all(figure == round(figure) for figure in figures) else DECIMALS
    scale, lines, before = 10**decimals, [], 0
    for step in history:
        after = round(step.after * scale)
        shares = _apportion([game.points * scale for game in step.games], after - before)
        games = [(game, share / scale) for game, share in zip(step.games, shares, strict=True)]
        lines.append(Line(step, (after - before) / scale, after / scale, games))
        before = after
    return lines, decimals


def _apportion(parts: list[float], total: int) -> list[int]:
    """Whole numbers with this sum. What rounding leaves over goes to the parts that it moved furthest."""
    shares = [round(part) for part in parts]
    left = total - sum(shares)
    sign = 1 if left > 0 else -1
    for index in sorted(range(len(parts)), key=lambda at: sign * (shares[at] - parts[at]))[: abs(left)]:
        shares[index] += sign
    return shares
