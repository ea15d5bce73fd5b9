"""`rankfold demo`."""

import datetime as dt
from typing import TYPE_CHECKING, Annotated

import typer

from rankfold.problems import NotFound, Refused
from rankfold_cli.output import progress, say

if TYPE_CHECKING:
    from rankfold.client import Client
    from rankfold_cli.embedded.folder import DataFolder
    from rankfold_cli.embedded.stack import Stack
    from rankfold_cli.samples import SampleCommunity

app = typer.Typer()

USUAL_PORT = 8000
PLAYERS_SHOWN = 10


@app.command()
def demo(
    stop: Annotated[bool, typer.Option("--exit", help="Stop when the lists have been printed.")] = False,
    port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65534, help=f"The site's port. Without it: {USUAL_PORT}, or any that is free."
        ),
    ] = None,
) -> None:
    """Run everything on this machine, with three invented communities."""
    from rankfold.settings import Settings
    from rankfold_cli.embedded.ports import free_port
    from rankfold_cli.embedded.stack import running

    settings = Settings()
    say(f"Starting Rankfold, with its data in {settings.data.absolute()} ...", aside=True)
    with running(settings, port or free_port(USUAL_PORT, run=2)) as stack:
        stack.wait_until_ready()
        stack.supervise_during(lambda: _present(stack))
        if stop:
            say("\nStopping. Without --exit, the site stays up.")
        else:
            say("\nRankfold is ready. Ctrl-C stops it.")
            stack.supervise()


def _present(stack: "Stack") -> None:
    from rankfold.client import Client
    from rankfold_cli.list_table import print_list
    from rankfold_cli.samples import sample_communities

    samples = sample_communities(_day_of_the_samples(stack.folder))
    with Client(
        stack.local_url("ingest"), stack.operator_token, site_url=stack.local_url("publisher")
    ) as client:
        _load(client, samples)
        for sample in samples:
            for name in sample.lists:
                say(f"\n{sample.title}: {stack.site_url}/{sample.name}/{name}")
                print_list(client.official_list(sample.name, name), PLAYERS_SHOWN)
        say(f"\nSite  {stack.site_url}")
        say(f"Desk  {client.signin_link(samples[0].name)}")


def _day_of_the_samples(folder: "DataFolder") -> dt.date:
    """A later run sends the very same files again, which count once, and so finishes an interrupted one."""
    from rankfold import clock

    if not folder.read("demo.json"):
        folder.write("demo.json", {"day": clock.today().isoformat()})
    return dt.date.fromisoformat(folder.read("demo.json")["day"])


def _load(client: "Client", samples: list["SampleCommunity"]) -> None:
    for sample in [sample for sample in samples if _is_missing(client, sample)]:
        client.add_community(sample.name, sample.lists, sample.title)
    files = [(sample.name, file) for sample in samples for file in sample.files]
    with progress("Sending the samples") as report:
        for done, (community, file) in enumerate(files, start=1):
            client.submit(community, file.content, filename=file.filename, date=file.date, patience=0)
            report(done, len(files))
    with progress("Waiting for the lists"):
        for sample in samples:
            client.wait(sample.name)


def _is_missing(client: "Client", sample: "SampleCommunity") -> bool:
    """Invented results must never get into a real community that has a sample's name."""
    try:
        founding = next(client.facts(sample.name)).fact
    except NotFound:
        return True
    if getattr(founding, "title", None) != sample.title:
        raise Refused(
            f"this instance has a community {sample.name!r} of its own; "
            "set RANKFOLD_DATA to another folder for the demo"
        )
    return False
