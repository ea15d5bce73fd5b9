"""Go ranks and their place on the European scale."""

import math
import re
from functools import lru_cache

FIRST_DAN = 2100
RANK_WIDTH = 100
FIRST_PRO = 2700
PRO_WIDTH = 30
WEAKEST_KYU = 30
STRONGEST_DAN = 9

_RANK = re.compile(r"0?([0-9]{1,2})\s*[-.]?\s*(k(?:yu|yū)?|d(?:an)?|p(?:ro)?)\.?", re.IGNORECASE)


@lru_cache(maxsize=4096)
def parse_rank(text: str) -> str | None:
    """`5 Kyu` gives `5k`, `2D` gives `2d`; what is no rank gives None."""
    match = _RANK.fullmatch(text.strip())
    if not match:
        return None
    number, letter = int(match[1]), match[2][0].lower()
    # Pairing programs allow beginners below 30 kyu; the scale ends there.
    if letter == "k" and number >= 1:
        return f"{min(number, WEAKEST_KYU)}k"
    return f"{number}{letter}" if 1 <= number <= STRONGEST_DAN else None


@lru_cache(maxsize=256)
def rank_rating(rank: str) -> int:
    """The rating of a rank as `parse_rank` writes it."""
    number, letter = int(rank[:-1]), rank[-1]
    if letter == "k":
        return FIRST_DAN - RANK_WIDTH * number
    if letter == "d":
        return FIRST_DAN + RANK_WIDTH * (number - 1)
    return FIRST_PRO + PRO_WIDTH * (number - 1)


def grade(rating: float) -> str:
    """The nearest amateur rank; half way rounds up. A professional rank is awarded, never computed."""
    steps = math.floor((rating - FIRST_DAN) / RANK_WIDTH + 0.5)
    return f"{min(steps + 1, STRONGEST_DAN)}d" if steps >= 0 else f"{min(-steps, WEAKEST_KYU)}k"
