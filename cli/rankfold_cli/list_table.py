"""A list in its JSON form, as a table for the terminal."""

from typing import Any

from rankfold_cli.output import print_table, say


def print_list(listing: dict[str, Any], top: int | None = None) -> None:
    players = listing["players"]
    shown = players[:top]
    columns = [
        key for key in ("grade", "games", "club", "pin") if any(row.get(key) is not None for row in shown)
    ]
    sources = list(shown[0].get("points", ())) if shown else []
    name = f"{listing['community']}/{listing['list']}, " if "list" in listing else ""
    snapshot = f", snapshot {listing['snapshot']}" if listing.get("snapshot") else ""
    print_table(
        [
            "Rank",
            "Name",
            "Rating",
            *("PIN" if key == "pin" else key.title() for key in columns),
            *sources,
            "Id",
        ],
        (
            [
                row["rank"],
                row["name"],
                f"{row['rating']:.0f}",
                *(row.get(key) for key in columns),
                *(f"{row['points'][source]:.1f}" for source in sources),
                row["id"],
            ]
            for row in shown
        ),
        title=f"{name}{listing['rules']} rules, as of {listing['as_of']}{snapshot}",
    )
    if len(shown) < len(players):
        say(f"and {len(players) - len(shown):,} more")
