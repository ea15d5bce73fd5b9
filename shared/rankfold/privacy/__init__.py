"""Anonymised players' names: hidden in free text when it is shown, and left out of a redacted export."""

from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

from rankfold.ledger import Ledger
from rankfold.players import Player
from rankfold.privacy.finding import Finder
from rankfold.privacy.redaction import Redactor
from rankfold.privacy.spellings import Spellings, anonymous_ids

__all__ = ["Redactor", "anonymous_ids", "redactor", "scrubber"]

_scrubbers: WeakKeyDictionary[Ledger, Callable[[str], str]] = WeakKeyDictionary()


def scrubber(ledger: Ledger) -> Callable[[str], str]:
    """Replaces each name, alias, handle and PIN of an anonymised player in a text by ANONYMOUS."""
    if ledger not in _scrubbers:
        _scrubbers[ledger] = Finder(Spellings(ledger).hidden).scrub
    return _scrubbers[ledger]


def redactor(ledger: Ledger, earlier: Iterable[Player] = ()) -> Redactor:
    """Rewrites this ledger's facts without those names. `earlier`: the records that identity has replaced."""
    return Redactor(ledger, Spellings(ledger, earlier))
