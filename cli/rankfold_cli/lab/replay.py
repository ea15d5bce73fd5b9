"""History under other rules, set beside the official list."""

import heapq
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from typing import Any

from rankfold.problems import Refused
from rankfold.rulebooks import Rulebook
from rankfold_cli.lab.drift import Drift, drift_between
from rankfold_cli.lab.movement import Entry, Movement, moved, movement_of, side_by_side
from rankfold_cli.lab.outcome import Outcome
from rankfold_cli.lab.writing import write_whole
from rankfold_rating.scoring import Comparison, Score


@dataclass(frozen=True, repr=False)
class Candidate:
    """One rulebook's outcome. In `comparison` the official rules are the first, and these the second."""

    rulebook: Rulebook
    changed_values: dict[str, tuple[Any, Any]]  # by dotted name: the official value, and this one
    players: list[Entry]
    dropped: list[Entry]
    movement: Movement
    drift: list[Drift]
    score: Score | None  # None where no game is predicted
    comparison: Comparison | None

    @property
    def name(self) -> str:
        return self.rulebook.name

    def risers(self, most: int = 10) -> list[Entry]:
        risen = (entry for entry in self.players if moved(entry) and entry["change"] > 0)
        return heapq.nlargest(most, risen, key=itemgetter("change"))

    def fallers(self, most: int = 10) -> list[Entry]:
        fallen = (entry for entry in self.players if moved(entry) and entry["change"] < 0)
        return heapq.nsmallest(most, fallen, key=itemgetter("change"))

    def __repr__(self) -> str:
        verdict = f" {self.comparison.verdict}" if self.comparison else ""
        return f"<{self.name}: {self.movement.sentence()}{verdict}>"


@dataclass(frozen=True, repr=False)
class Replay:
    title: str
    community: str | None
    position: int | None
    official: Outcome
    candidates: list[Candidate]

    @property
    def official_score(self) -> Score | None:
        return self.official.score() if self.official.predicts else None

    def to_json(self) -> dict[str, Any]:
        """The first candidate's list, and a comparison for each. Later candidates' lists are in theirs."""
        first = self.candidates[0]
        where = {"community": self.community, "list": self.official.setup.name, "position": self.position}
        return {
            **(where if self.community else {}),
            "as_of": self.official.as_of.isoformat(),
            "rules": first.name,
            "players": first.players,
            "official": {"rules": self.official.name, "score": _plain(self.official_score)},
            "comparisons": [
                _comparison(candidate) | ({} if candidate is first else {"players": candidate.players})
                for candidate in self.candidates
            ],
        }

    def report(self) -> str:
        """One HTML page that needs no other file."""
        from rankfold_cli.lab.report import render

        return render(self)

    def write_report(self, path: str | Path) -> None:
        write_whole(Path(path), self.report())

    def _repr_html_(self) -> str:
        """For a notebook. The frame keeps the report's styles out of the notebook's own."""
        from markupsafe import escape

        return f'<iframe sandbox width="100%" height="800" srcdoc="{escape(self.report())}"></iframe>'

    def __repr__(self) -> str:
        return "\n".join(map(repr, self.candidates))


def beside(official: Outcome, outcome: Outcome) -> Candidate:
    players, dropped = side_by_side(official.players, outcome.players)
    comparison = None
    if official.predicts and outcome.predicts:
        # Rulebooks that rate no game in common still give lists to compare.
        with suppress(Refused):
            comparison = official.compare(outcome)
    ours, theirs = (dict(_flat(side.rulebook.values())) for side in (official, outcome))
    return Candidate(
        outcome.rulebook,
        {key: (ours.get(key), theirs.get(key)) for key in ours | theirs if ours.get(key) != theirs.get(key)},
        players,
        dropped,
        movement_of(players, dropped),
        drift_between(official.year_ends, outcome.year_ends, graded=official.rulebook.graded),
        outcome.score() if outcome.predicts else None,
        comparison,
    )


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        elif prefix or key not in ("name", "title", "note"):
            yield prefix + key, value


def _comparison(candidate: Candidate) -> dict[str, Any]:
    return {
        "rules": candidate.name,
        "changed_values": {
            name: {"official": ours, "candidate": theirs}
            for name, (ours, theirs) in candidate.changed_values.items()
        },
        "movement": candidate.movement.model_dump(),
        "dropped": candidate.dropped,
        "drift": [row.model_dump() for row in candidate.drift],
        "score": _plain(candidate.score),
        "prediction": _plain(candidate.comparison),
    }


def _plain(record: Score | Comparison | None) -> dict[str, Any] | None:
    return record.model_dump(mode="json") if record else None
