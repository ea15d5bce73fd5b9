"""A community's counted events, as the public may see them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from pathlib import PurePosixPath

from rankfold.events import Event
from rankfold.privacy import scrubber
from rankfold.problems import NotFound
from rankfold.results import CountedEvent
from rankfold.rulebooks import Rulebook
from rankfold.rulebooks.points import PointsRulebook
from rankfold_publisher.archive import Archive

_UNNAMED = {"tournament": "Tournament", "club": "Club games", "games": "Games"}


class Catalogue:
    def __init__(self, archive: Archive) -> None:
        self.scrub = scrubber(archive)
        self.by_ref = archive.counted
        self.by_date = [found for found in archive.results.events if _has_results(found.event)]
        self._lately_first = sorted(self.by_date, key=lambda found: found.position)[::-1]
        self._answers = sorted(archive.answers.items())
        self._by_rules: dict[str, list[CountedEvent]] = {}

    def event(self, ref: str) -> CountedEvent:
        if not self.has_page(ref):
            raise NotFound("no such event counts; it may have been replaced or withdrawn")
        return self.by_ref[ref]

    def has_page(self, ref: str | None) -> bool:
        """A roster or a scraper's figures are no event to the public."""
        return ref in self.by_ref and _has_results(self.by_ref[ref].event)

    def events_for(self, rulebook: Rulebook) -> list[CountedEvent]:
        """Those of the kind that such a list is made from, the last to be counted first."""
        if rulebook.hash not in self._by_rules:
            self._by_rules[rulebook.hash] = list(_of_its_kind(self._lately_first, rulebook))
        return self._by_rules[rulebook.hash]

    def counted_between(self, rulebook: Rulebook, after: int, through: int) -> list[CountedEvent]:
        """Those that came to count between two positions of the log."""
        events = self.events_for(rulebook)
        start, end = (
            bisect_left(events, -self.identified_at(position), key=lambda found: -found.position)
            for position in (through, after)
        )
        return events[start:end]

    def title(self, counted: CountedEvent) -> str:
        event = counted.event
        named = event.name or (f"{event.series} {event.date.year}" if event.series else "")
        if not named and event.kind == "tournament":  # a typed wall list has only its file's name
            named = PurePosixPath(counted.source.replace("\\", "/")).stem.replace("_", " ")
        return self.scrub(named) or _UNNAMED.get(event.kind, "Results")

    def identified_at(self, position: int) -> int:
        """The submissions up to this position count in the fold of the log through `position`."""
        earlier = bisect_right(self._answers, position, key=lambda answer: answer[0])
        return self._answers[earlier - 1][1] if earlier else 0


def _has_results(event: Event) -> bool:
    return bool(event.games or event.placements or event.matches)


def _of_its_kind(events: list[CountedEvent], rulebook: Rulebook) -> Iterable[CountedEvent]:
    if not isinstance(rulebook, PointsRulebook):
        return (found for found in events if found.event.games)
    series = {name for name in {found.event.series for found in events} if rulebook.source_of(name)[1]}
    return (found for found in events if found.event.series in series and not found.event.games)
