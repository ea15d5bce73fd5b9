"""Signed notices of new snapshots, to the addresses that the operator has set (standardwebhooks.com)."""

import asyncio
import base64
import binascii
import datetime as dt
import hmac
import re
import ssl
from collections import deque
from collections.abc import Callable, Coroutine
from typing import Any, NamedTuple

import httpx
import orjson
import structlog
from pydantic import SecretStr
from pydantic_settings import BaseSettings

from rankfold import clock
from rankfold.notices import ListPublished
from rankfold.problems import Refused
from rankfold.settings import SETTINGS_CONFIG

ANSWER_SECONDS = 10
FIRST_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS = 0.5, 600
WORTH_SENDING = dt.timedelta(days=1)
MOST_WAITING = 1000  # for one address; beyond that the oldest go
SHORTEST_SECRET = 16

_ENTRY = re.compile(r"(?:([a-z0-9_-]+(?:/[a-z0-9_-]+)?)=)?(https?://[^/?#].*)")

logger = structlog.get_logger()


class WebhookSettings(BaseSettings):
    model_config = SETTINGS_CONFIG

    webhooks: SecretStr = SecretStr("")  # URL, COMMUNITY=URL or COMMUNITY/LIST=URL, apart by commas or spaces
    webhook_secret: SecretStr = SecretStr("")


class Hook(NamedTuple):
    scope: str | None
    url: httpx.URL

    def wants(self, notice: ListPublished) -> bool:
        return self.scope in (None, notice.community, f"{notice.community}/{notice.list}")


def _hook(number: int, entry: str) -> Hook:
    """The entry is never repeated in a message, since an address may hold a password."""
    try:
        if found := _ENTRY.fullmatch(entry):
            return Hook(found[1], httpx.URL(found[2]))
    except httpx.InvalidURL:
        pass
    raise Refused(
        f"entry {number} of RANKFOLD_WEBHOOKS is no address; write https://..., "
        "COMMUNITY=https://... or COMMUNITY/LIST=https://..."
    )


def _key(secret: str) -> bytes:
    if len(secret) < SHORTEST_SECRET:
        raise Refused(
            f"webhooks are signed: set RANKFOLD_WEBHOOK_SECRET to {SHORTEST_SECRET} characters or more"
        )
    if not secret.startswith("whsec_"):
        return secret.encode()
    try:
        return base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    except binascii.Error as error:
        raise Refused("RANKFOLD_WEBHOOK_SECRET begins with whsec_, so the rest must be base64") from error


class Webhooks:
    """Each address gets its notices in order, and holds up neither publishing nor another address."""

    def __init__(self, settings: WebhookSettings, spawn: Callable[[Coroutine[Any, Any, None]], None]) -> None:
        entries = settings.webhooks.get_secret_value().replace(",", " ").split()
        hooks = [_hook(number, entry) for number, entry in enumerate(entries, start=1)]
        self._key = _key(settings.webhook_secret.get_secret_value()) if hooks else b""
        self._waiting: dict[Hook, deque[ListPublished]] = {hook: deque(maxlen=MOST_WAITING) for hook in hooks}
        self._tls = ssl.create_default_context() if hooks else True
        self._spawn = spawn
        self._sent_lists: set[tuple[str, str]] = set()

    def send(self, notice: ListPublished) -> None:
        self._sent_lists.add((notice.community, notice.list))
        for hook, waiting in self._waiting.items():
            if hook.wants(notice):
                if not waiting:
                    self._spawn(self._drain(hook, waiting))
                waiting.append(notice)

    def resume(self, latest: ListPublished) -> None:
        """What was waiting when the last process ended is lost, so a recent list is announced once more."""
        if (latest.community, latest.list) not in self._sent_lists:
            self.send(latest)

    async def _drain(self, hook: Hook, waiting: deque[ListPublished]) -> None:
        pause = FIRST_PAUSE_SECONDS
        while waiting:
            notice = waiting[0]
            recent = clock.now() - notice.published_at < WORTH_SENDING
            if recent and (failure := await self._post(hook, notice)):
                logger.warning("webhook failed", host=hook.url.host, snapshot=notice.snapshot, cause=failure)
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_PAUSE_SECONDS)
            elif waiting[0] is notice:
                waiting.popleft()
                pause = FIRST_PAUSE_SECONDS

    async def _post(self, hook: Hook, notice: ListPublished) -> str | None:
        """Gives the cause of a failure. A redirect is one: the operator chose this address and no other."""
        data = notice.model_dump(mode="json")
        body = orjson.dumps({"type": "list.published", "timestamp": data["published_at"], "data": data})
        name, now = f"{notice.community}:{notice.list}:{notice.snapshot}", int(clock.now().timestamp())
        signature = base64.b64encode(hmac.digest(self._key, f"{name}.{now}.".encode() + body, "sha256"))
        headers = {
            "content-type": "application/json",
            "webhook-id": name,
            "webhook-timestamp": str(now),
            "webhook-signature": f"v1,{signature.decode()}",
        }
        try:
            async with (
                asyncio.timeout(ANSWER_SECONDS),
                httpx.AsyncClient(verify=self._tls, trust_env=False, timeout=None) as client,
                client.stream("POST", hook.url, content=body, headers=headers) as response,
            ):
                return None if response.is_success else f"status {response.status_code}"
        except Exception as error:
            return type(error).__name__
