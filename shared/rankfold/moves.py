"""Who moves between two states of a list."""

from collections.abc import Iterable

from rankfold.questions import Move
from rankfold.standings import TIE_DECIMALS, Standing, ranks


def moves(before: Iterable[Standing], after: Iterable[Standing]) -> tuple[Move, ...]:
    """Those who come, go or change in rating. The largest changes stand first, then who comes or goes."""
    old, new = ranks(before), ranks(after)
    found = []
    for player in old.keys() | new.keys():
        old_rank, old_rating = old.get(player, (None, None))
        new_rank, new_rating = new.get(player, (None, None))
        size = None if old_rating is None or new_rating is None else abs(new_rating - old_rating)
        if size is None or round(size, TIE_DECIMALS):
            move = Move(
                player=player, before=old_rating, after=new_rating, rank_before=old_rank, rank_after=new_rank
            )
            found.append((-(size or 0), new_rank or old_rank, player, move))
    return tuple(move for *_, move in sorted(found))
