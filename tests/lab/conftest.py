import datetime as dt

import pytest

from rankfold_cli.samples import sample_communities


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    """By community, a folder with those of its sample files that hold their own dates."""
    folders = {}
    for community in sample_communities(dt.date(2025, 12, 1)):
        folders[community.name] = folder = tmp_path_factory.mktemp(community.name)
        for file in community.files:
            if file.date is None:
                (folder / file.filename).write_bytes(file.content)
    return folders


@pytest.fixture
def duel(tmp_path):
    """Two tournaments of a game each between equals, so that Elo's figures can be worked out by hand."""
    (tmp_path / "k32.toml").write_text('extends = "elo"\nlisted_from = 0\n')
    games = tmp_path / "games.csv"
    games.write_text("date,player_a,player_b,result\n2020-03-01,Ann,Bob,A\n2021-03-01,Cas,Dirk,A\n")
    return games, tmp_path / "k32.toml"
