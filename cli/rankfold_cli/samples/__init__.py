"""Invented results from seeded generators: three communities for the demo, and a history for benchmarks."""

import datetime as dt
from random import Random

from rankfold_cli.samples.belgian_go import belgian_go
from rankfold_cli.samples.carcassonne import carcassonne
from rankfold_cli.samples.community import SampleCommunity, SampleFile
from rankfold_cli.samples.history import write_history
from rankfold_cli.samples.ladder import club_ladder

__all__ = ["SampleCommunity", "SampleFile", "sample_communities", "write_history"]


def sample_communities(today: dt.date, seed: int = 1) -> list[SampleCommunity]:
    """Some years of results up to `today`. The same day and seed give the same bytes."""
    return [invent(today, Random(seed)) for invent in (belgian_go, club_ladder, carcassonne)]
