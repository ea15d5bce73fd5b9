"""Reading the lists."""

from typing import Annotated

import typer

from rankfold_cli.ordering import AsOf, ListPath, split_path
from rankfold_cli.output import JsonFlag, print_json

app = typer.Typer()


@app.command()
def show(
    path: ListPath,
    as_of: AsOf = None,
    top: Annotated[int | None, typer.Option(min=1, help="Only the first rows of the table.")] = None,
    json: JsonFlag = False,
) -> None:
    """The official list, or the list as of a date."""
    from rankfold_cli.instance import connect
    from rankfold_cli.list_table import print_list

    community, name = split_path(path)
    with connect() as client:
        listing = client.official_list(community, name, as_of)
    if json:
        print_json(listing)
    else:
        print_list(listing, top)
