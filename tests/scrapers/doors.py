"""The two ways in for a scraper. Each gives the status and the JSON of the answer."""

import asyncio
import json
from pathlib import Path
from urllib.parse import urlencode

import httpx
import nats

from rankfold import subjects

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
ROSTER = "name,rank,country\nAerts Bram,3k,BE\nBaetens Cleo,1d,BE\nClaes Dirk,7k,BE\nDupré Élise,5k,BE"


class Scraper:
    """It holds a scraper's token of a new community."""

    def __init__(self, instance, door, *lists):
        self.instance, self._send = instance, getattr(self, f"_over_{door}")
        self.community = instance.community(*lists)
        self.token = instance.json("token", "add", self.community, "robot", "--role", "scraper")["token"]
        self.api = f"{instance.ingest_url}/api/v1/{self.community}"

    @property
    def headers(self):
        return {"Authorization": f"Bearer {self.token}"}

    def send(self, content, **options):
        body = (content if isinstance(content, str) else json.dumps(content)).encode()
        return self._send(body, {"patience": 60} | options)

    def _over_http(self, body, options):
        answer = httpx.post(
            f"{self.api}/submissions", content=body, params=options, headers=self.headers, timeout=90
        )
        return answer.status_code, answer.json()

    def _over_nats(self, body, options):
        async def request():
            url, inbox = self.instance.nats_url("scraper"), subjects.inbox("scraper")
            async with await nats.connect(url, inbox_prefix=inbox) as bus:
                headers = self.headers | {"Rankfold-Options": urlencode(options)}
                return await bus.request(subjects.submit(self.community), body, timeout=90, headers=headers)

        reply = asyncio.run(request())
        return int(reply.headers["Rankfold-Status"]), json.loads(reply.data)

    def get(self, path, **params):
        return httpx.get(f"{self.api}/{path}", params=params, headers=self.headers, timeout=90).json()

    def enrol(self, roster=ROSTER):
        """By the operator, since a scraper may not."""
        headers = {"Authorization": f"Bearer {self.instance.operator_token}"}
        httpx.post(f"{self.api}/submissions", content=roster, headers=headers, timeout=90).raise_for_status()

    def listed(self, name="official"):
        return {row["name"]: row for row in self.instance.json("show", f"{self.community}/{name}")["players"]}
