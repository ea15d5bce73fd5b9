"""The submitted files, kept in the object store under their SHA-256."""

import asyncio
import hashlib
import io

from nats.js import api
from nats.js.errors import BucketNotFoundError, DigestMismatchError, NotFoundError
from nats.js.object_store import ObjectStore

from rankfold import subjects
from rankfold.runtime.log import Log, insisting, reaching_the_log

_READ_SECONDS = 120  # the object store would wait for ever for a lost chunk


class Files:
    def __init__(self, store: ObjectStore) -> None:
        self.store = store

    @classmethod
    async def open(cls, log: Log, replicas: int) -> "Files":
        with reaching_the_log():
            try:
                return cls(await log.jetstream.object_store(subjects.FILE_BUCKET))
            except BucketNotFoundError:
                config = api.ObjectStoreConfig(replicas=replicas)
                return cls(await log.jetstream.create_object_store(subjects.FILE_BUCKET, config))

    async def put(self, content: bytes) -> None:
        sha256 = hashlib.sha256(content).hexdigest()
        with reaching_the_log():
            try:
                await insisting(lambda: self.store.get_info(sha256))
            except NotFoundError:
                await self.store.put(sha256, content)

    async def get(self, sha256: str) -> bytes | None:
        with reaching_the_log():
            try:
                # Left to itself, the store copies all that it has for each further chunk.
                content = io.BytesIO()
                await asyncio.wait_for(self.store.get(sha256, writeinto=content), _READ_SECONDS)
                return content.getvalue()
            except (NotFoundError, DigestMismatchError):
                return None
