"""Stylesheets, scripts and icons. Each has its hash in its address, so a browser may keep it for good."""

import gzip
import hashlib
from importlib.resources import files
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rankfold.problems import NotFound
from rankfold.web.headers import accepts_gzip

_MEDIA_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}


class Asset(NamedTuple):
    body: bytes
    compressed: bytes
    digest: str


class Assets:
    """The shared `static` folder and the package's own, served under `prefix`."""

    def __init__(self, package: str, prefix: str) -> None:
        self._prefix = prefix
        folders = [
            folder for name in ("rankfold.web", package) if (folder := files(name) / "static").is_dir()
        ]
        bodies = {file.name: file.read_bytes() for folder in folders for file in folder.iterdir()}
        self._assets = {
            name: Asset(body, gzip.compress(body, mtime=0), hashlib.sha256(body).hexdigest()[:10])
            for name, body in bodies.items()
        }
        self.route = Route(f"{prefix}/{{name}}", self._serve)

    def url(self, name: str) -> str:
        return f"{self._prefix}/{name}?v={self._assets[name].digest}"

    async def _serve(self, request: Request) -> Response:
        name = request.path_params["name"]
        if name not in self._assets:
            raise NotFound(f"there is no file {name!r}")
        asset, media_type = self._assets[name], _MEDIA_TYPES[name.rpartition(".")[2]]
        lasting = request.query_params.get("v") == asset.digest
        headers = {"Cache-Control": "public, max-age=31536000, immutable" if lasting else "no-cache"}
        headers["Vary"] = "Accept-Encoding"
        if accepts_gzip(request):
            return Response(asset.compressed, 200, headers | {"Content-Encoding": "gzip"}, media_type)
        return Response(asset.body, 200, headers, media_type)
