"""The desk as an application of its own, so that its failures are pages and its headers are strict."""

from fastapi import FastAPI
from starlette.types import ASGIApp

from rankfold.web.headers import SecurityHeaders
from rankfold.web.problems import add_problem_handlers
from rankfold_ingest.desk import entrance, instance, lists, ordering, pages, people, records, sending
from rankfold_ingest.service import Ingest


def desk(service: Ingest) -> ASGIApp:
    """To be mounted at /desk."""
    app = FastAPI(openapi_url=None)
    app.state.service = service
    app.router.routes.append(pages.assets.route)
    # The first two have addresses that begin with an underscore, as no community's name does.
    for module in (entrance, instance, sending, ordering, records, people, lists):
        app.include_router(module.router)
    add_problem_handlers(app)
    for kind in list(app.exception_handlers):
        app.add_exception_handler(kind, pages.failure)
    return SecurityHeaders(app, {"Cache-Control": "no-store", "Cross-Origin-Opener-Policy": "same-origin"})
