"""`rankfold demo`."""

import sys
from typing import Annotated

import typer

from rankfold_cli.output import say

app = typer.Typer()

USUAL_PORT = 8000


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
        if stack.supervise_during(
            [sys.executable, "-P", "-m", "rankfold_cli.samples.showing", stack.site_url]
        ):
            raise typer.Exit(1)
        if stop:
            say("\nStopping. Without --exit, the site stays up.")
        else:
            say("\nRankfold is ready. Ctrl-C stops it.")
            stack.supervise()
