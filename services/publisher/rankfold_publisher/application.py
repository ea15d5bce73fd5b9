"""The publisher's HTTP application."""

import datetime as dt

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse

from rankfold.problems import Refused, Unavailable
from rankfold.runtime.service import Service
from rankfold_publisher.archive import Archive
from rankfold_publisher.health import Health
from rankfold_publisher.library import Library


def application(service: Service[Archive]) -> FastAPI:
    app, library, health = FastAPI(docs_url=None, redoc_url=None), Library(service), Health(service)

    @app.exception_handler(Refused)
    @app.exception_handler(Unavailable)
    async def problem(_: Request, error: Refused | Unavailable) -> Response:
        return JSONResponse({"status": error.status, "detail": str(error)}, error.status)

    @app.get("/healthz")
    async def healthz() -> Response:
        services = await health.services()
        ready = all(services.values())
        return JSONResponse({"ready": ready, "services": services}, 200 if ready else 503)

    @app.get("/api/v1/instance")
    async def instance() -> Response:
        communities = [
            {"name": name, "title": found.ledger.title, "lists": list(found.ledger.official_lists)}
            for name, found in sorted(service.projections.items())
        ]
        urls = service.settings.model_dump(include={"site_url", "ingest_url"})
        return JSONResponse(urls | {"communities": communities})

    @app.get("/api/v1/{community}/lists/{name}/latest.{suffix}")
    async def latest(request: Request, community: str, name: str, suffix: str) -> Response:
        return (await library.download(community, name, None, suffix)).response(request)

    @app.get("/api/v1/{community}/lists/{name}/snapshots/{snapshot}.json")
    async def snapshot(request: Request, community: str, name: str, snapshot: str) -> Response:
        return (await library.download(community, name, snapshot, "json")).response(request)

    @app.get("/api/v1/{community}/lists/{name}/as-of/{day}.json")
    async def as_of(request: Request, community: str, name: str, day: dt.date) -> Response:
        return (await library.download_as_of(community, name, day, "json")).response(request)

    return app
