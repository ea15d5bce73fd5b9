"""Which player ids are one person, by merges, aliases, handles and added PINs, and what to call them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from rankfold import facts
from rankfold.ledger import Ledger
from rankfold.names import name_key
from rankfold.players import ANONYMOUS, Player
from rankfold_identity.register import Known, Register


class Claim(NamedTuple):
    """A roster row or a decision says that this text leads to this player."""

    position: int
    player: int
    kind: str  # name, alias, handle or pin
    value: str
    by_roster: bool = False


def _claims(ledger: Ledger, register: Register) -> list[Claim]:
    claims = [
        Claim(at, player, kind, value, by_roster=True)
        for player, rows in register.enrolments.items()
        for at, row in rows
        for kind, value in (("handle", row.handle), *(("alias", alias) for alias in row.aliases))
        if value
    ]
    claims += [Claim(at, d.player, d.identifier, d.value) for at, d in ledger.decided(facts.IdentifierAdded)]
    claims += [Claim(at, d.player, "name", d.name) for at, d in ledger.decided(facts.PlayerRenamed)]
    return sorted(claims)


class Persons:
    def __init__(self, ledger: Ledger, register: Register) -> None:
        self._ledger, self._register = ledger, register
        self._lead: dict[int, int] = {}
        self._ids: dict[int, list[int]] = {}
        self._claims: dict[int, list[Claim]] = defaultdict(list)
        self._claimants: dict[str, list[int]] = defaultdict(list)
        self._claimed_pins: set[str] = set()
        self._hidden = {i for _, found in ledger.decided(facts.PlayerAnonymised) for i in found.players}
        for _, merge in ledger.decided(facts.PlayersMerged):
            self.join(merge.keep, merge.absorb)
        for claim in _claims(ledger, register):
            self._honour(claim)

    def lead(self, player: int) -> int:
        """The id under which this player is listed."""
        return self._lead.get(player, player)

    def ids(self, player: int) -> list[int]:
        return self._ids.get(self.lead(player), [player])

    def claimants(self, keys: Iterable[str]) -> set[int]:
        return {self.lead(player) for key in keys for player in self._claimants.get(key, ())}

    def claims_pin(self, pin: str | None) -> bool:
        return pin in self._claimed_pins

    def has(self, player: int, identifier: str) -> bool:
        """Whether this person has a `pin`, or an `account`."""
        if any(getattr(known, identifier) for known in self._known(player)):
            return True
        return any(claim.kind == identifier for i in self.ids(player) for claim in self._claims.get(i, ()))

    def join(self, keep: int, absorb: int) -> None:
        keep, absorb = self.lead(keep), self.lead(absorb)
        if keep != absorb:
            self._ids[keep] = self.ids(keep) + self.ids(absorb)
            self._ids.pop(absorb, None)
            self._lead.update(dict.fromkeys(self._ids[keep], keep))

    def _known(self, player: int) -> list[Known]:
        return [self._register.known[i] for i in self.ids(player) if i in self._register.known]

    def _honour(self, claim: Claim) -> None:
        if claim.kind == "pin":
            self._claimed_pins.add(claim.value)
            holder = self._register.by_pin.get(claim.value)
        else:
            key = name_key(claim.value)
            self._claimants[key].append(claim.player)
            holders = self._register.named((key,))
            own = any(self.lead(found) == self.lead(claim.player) for found in holders)
            holder = (
                None if own else next((found for found in holders if self._free(found, claim.player)), None)
            )
        self._claims[claim.player].append(claim)
        if holder is not None:
            # A roster that comes after the results leaves the id that the lists already show.
            pair = (self.lead(claim.player), self.lead(holder))
            self.join(*(sorted(pair) if claim.by_roster else pair))

    def _free(self, holder: int, claimant: int) -> bool:
        """An alias or handle takes over results, but never a member or somebody with another PIN."""
        if any(i in self._register.enrolments or i in self._claims for i in self.ids(holder)):
            return False
        return not (self.has(holder, "pin") and self.has(claimant, "pin"))

    def describe(self, player: int) -> list[Player]:
        """The records of all ids of this person."""
        lead, *others = self.ids(player)
        if not self._hidden.isdisjoint((lead, *others)):
            return [
                Player(id=i, name=ANONYMOUS, anonymous=True, merged_into=None if i == lead else lead)
                for i in (lead, *others)
            ]
        merged = [self._record([i]).model_copy(update={"merged_into": lead}) for i in others]
        return [self._record([lead, *others]), *merged]

    def _record(self, ids: list[int]) -> Player:
        known = [self._register.known[i] for i in ids if i in self._register.known]
        enrolments = [
            row for i in reversed(ids) for row in sorted(self._register.enrolments.get(i, ()), key=_position)
        ]
        rows = [row for _, row in reversed(enrolments)]
        claims = sorted((claim for i in ids for claim in self._claims.get(i, ())), reverse=True)
        latest = {claim.kind: claim.value for claim in reversed(claims)}
        spelt = next((found for found in known if found.spellings), None)
        earlier = self._ledger.players.get(ids[0])
        name = latest.get("name") or (rows[0].name if rows else _best_spelling(spelt) if spelt else None)
        name = name or (earlier.name if earlier else "?")
        pin = latest.get("pin") or _first(found.pin for found in known)
        handle = max((found.handle for found in known), default=(None, ""))[1] or latest.get("handle")
        others = [*(s for found in known for s in found.spellings), *(claim.value for claim in claims)]
        others += [found.pin for found in known if found.pin]
        aliases = {name_key(other): other for other in sorted(others)}
        for shown in (name, pin, handle, ""):
            aliases.pop(name_key(shown or ""), None)
        return Player(
            id=ids[0],
            name=name,
            pin=pin,
            handle=handle,
            account=_first(found.account for found in known),
            aliases=tuple(sorted(aliases.values())),
            club=_first(row.club for row in rows) or _latest(found.club for found in known),
            country=_first(row.country for row in rows) or _latest(found.country for found in known),
            retired=not known,
        )


def _position(enrolment: tuple[int, object]) -> int:
    return enrolment[0]


def _first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)


def _latest(values: Iterable[tuple[object, str]]) -> str | None:
    return max(values, default=(None, ""))[1] or None


def _best_spelling(known: Known) -> str:
    """The current handle, else the most used name in its most careful spelling."""
    if known.handle[1] in known.spellings:
        return known.handle[1]
    if len(known.spellings) == 1:
        return next(iter(known.spellings))
    uses: dict[str, int] = defaultdict(int)
    for spelling, times in known.spellings.items():
        uses[name_key(spelling)] += times
    return max(
        known.spellings,
        key=lambda s: (
            uses[name_key(s)],
            not (s.isupper() or s.islower()),
            not s.isascii(),
            known.spellings[s],
            s,
        ),
    )
