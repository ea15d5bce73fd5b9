"""Invented Board Game Arena histories, in the shape of the site's answers."""

from typing import NamedTuple

ANNA, BERT, CATO = "990000101", "990000102", "990000103"
HANDLES = {ANNA: "InventedAnna", BERT: "InventedBert", CATO: "InventedCato"}
FIRST_NOON = 1_748_779_200  # 1 June 2025


class Table(NamedTuple):
    number: int  # two a day
    winner: str
    loser: str

    @property
    def end(self):
        return FIRST_NOON + self.number // 2 * 86_400 + self.number % 2 * 3600


def page(tables, elos, handles=HANDLES):
    """`elos` gives the owner's displayed Elo after each table, by its number."""
    rows = [
        {
            "table_id": str(9_900_000_100 + table.number),
            "game_name": "carcassonne",
            "end": str(table.end),
            "unranked": "0",
            "normalend": "1",
            "players": f"{table.winner},{table.loser}",
            "player_names": f"{handles[table.winner]},{handles[table.loser]}",
            "scores": "101,87",
            "ranks": "1,2",
            "elo_after": str(1300 + elos[table.number]),
        }
        for table in sorted(tables, reverse=True)
    ]
    return {"status": 1, "data": {"tables": rows}}
