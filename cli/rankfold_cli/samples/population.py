"""The players of a large invented history, in columns."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from rankfold.names import name_key
from rankfold_cli.samples.names import FOREIGN_FIRST_NAMES, TONGUES, misspelt

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

STRONGEST = 2800
_ONSETS = "b br c ch d dr f g gr h j k kl kr l m n p pr r s sch st sz t tr v w z ž ł č"
_VOWELS = "a a a e e e i i o o o u u a e i o y ei ou au ie é ö ü á"
_CODAS = ". . . . l n r s m k rt nd ll"
_ENDINGS = ". . . . er ov ova ski sen son ez ini escu ić mann berg ard et enko nen as oğlu ak"
_PARTICLES = ["Van ", "De ", "Van der ", "Le ", "Di ", "O'"]


@dataclass(frozen=True)
class Population:
    names: list[str]
    pins: list[str]  # empty for the few who have none
    namesake: NDArray[np.bool_]  # somebody else has this name
    first_strength: Floats
    best_strength: Floats
    years_to_learn: Floats
    years_active: Floats
    keenness: Floats
    modesty: Floats  # how far below their strength they declare their rank

    def strength(self, players: Ints, years: Floats) -> Floats:
        best = self.best_strength[players]
        still_to_learn = np.exp(-np.maximum(years, 0) / self.years_to_learn[players])
        return best - (best - self.first_strength[players]) * still_to_learn

    def as_written(self, random: np.random.Generator, players: Ints) -> tuple[list[str], list[str]]:
        """A name and PIN for each entry. Every entry can still be traced to its player."""
        names = [self.names[player] for player in players.tolist()]
        pins = [self.pins[player] for player in players.tolist()]
        chance = random.random(len(players))
        for at in np.flatnonzero(chance < 0.09).tolist():
            surname, _, first = names[at].rpartition(" ")
            if chance[at] < 0.04:
                names[at] = anyascii(names[at])
            elif chance[at] < 0.06:
                names[at] = f"{anyascii(surname).upper()} {first}"
            elif chance[at] < 0.08:
                names[at] = f"{surname.replace(' ', '').capitalize()} {first}"
            elif chance[at] < 0.083 and pins[at]:
                names[at] = f"{misspelt(surname)} {first}"
            elif not self.namesake[players[at]]:
                pins[at] = ""
        return names, pins


def invent_population(random: np.random.Generator, size: int) -> Population:
    names = _names(random, size)
    bearers = Counter(map(name_key, names))
    namesake = np.array([bearers[name_key(name)] > 1 for name in names])
    has_pin = namesake | (random.random(size) > 0.015)
    pins = (90_000_000 + random.choice(10_000_000, size, replace=False)).tolist()
    first = random.triangular(-300, 200, 2500, size)
    years_active = random.lognormal(0.3, 1.4, size)
    # Those who stay are those who get somewhere.
    gain = random.beta(2, 3, size) * (0.5 + 0.7 * np.minimum(years_active / 8, 1))
    return Population(
        names,
        [str(pin) if has else "" for pin, has in zip(pins, has_pin, strict=True)],
        namesake,
        first_strength=first,
        best_strength=first + (STRONGEST - first) * np.minimum(gain, 1),
        years_to_learn=random.uniform(0.8, 4, size),
        years_active=years_active,
        keenness=random.lognormal(0, 0.9, size),
        modesty=random.normal(0, 50, size),
    )


def _names(random: np.random.Generator, size: int) -> list[str]:
    """Surnames and first names follow Zipf's law: a few are common, and most are rare."""

    def parts(words: str) -> list[str]:
        found: list[str] = random.choice([word.strip(".") for word in words.split()], 2 * size).tolist()
        return found

    def zipf(words: list[str], head: int) -> list[str]:
        weights = 1 / (np.arange(len(words)) + head)
        return [words[at] for at in random.choice(len(words), size, p=weights / weights.sum())]

    shape = _ONSETS, _VOWELS, _CODAS, _ONSETS, _VOWELS, "l n r s t k v", _ENDINGS
    surnames = ["".join(syllables).capitalize() for syllables in zip(*map(parts, shape), strict=True)]
    for at in np.flatnonzero(random.random(len(surnames)) < 0.06).tolist():
        surnames[at] = _PARTICLES[at % len(_PARTICLES)] + surnames[at]
    known = " ".join([FOREIGN_FIRST_NAMES, *(tongue.first_names for tongue in TONGUES.values())])
    first_names = random.permutation(sorted(set(known.split()))).tolist()
    return [f"{last} {first}" for last, first in zip(zipf(surnames, 40), zipf(first_names, 20), strict=True)]
