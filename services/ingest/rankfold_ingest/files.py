"""The submitted files, kept in the object store under their SHA-256.

The store's messages are written and read here, not by nats-py. When the answer to a file's last message is
lost, its `put` purges the chunks of a file that is then known and empty, and its `get` waits for ever.
"""

import base64
import hashlib
import uuid

import orjson
from nats.js import api
from nats.js.errors import BucketNotFoundError

from rankfold.runtime.log import PART_BYTES, Log, reaching_the_log
from rankfold.subjects import FILE_BUCKET

_STREAM = f"OBJ_{FILE_BUCKET}"


def _description_subject(sha256: str) -> str:
    return f"$O.{FILE_BUCKET}.M.{base64.urlsafe_b64encode(sha256.encode()).decode()}"


def _chunk_subject(writing: str) -> str:
    return f"$O.{FILE_BUCKET}.C.{writing}"


class Files:
    def __init__(self, log: Log) -> None:
        self._log = log

    @classmethod
    async def open(cls, log: Log, replicas: int) -> "Files":
        with reaching_the_log():
            try:
                await log.jetstream.object_store(FILE_BUCKET)
            except BucketNotFoundError:
                await log.jetstream.create_object_store(FILE_BUCKET, api.ObjectStoreConfig(replicas=replicas))
        return cls(log)

    async def put(self, content: bytes) -> None:
        """A file exists once its description is in. Chunks that none names are never read."""
        digest = hashlib.sha256(content)
        subject = _description_subject(digest.hexdigest())
        if await self._log.fetch(_STREAM, last_by_subj=subject):
            return
        writing, starts = uuid.uuid4().hex, range(0, len(content), PART_BYTES)
        description = api.ObjectInfo(
            name=digest.hexdigest(),
            bucket=FILE_BUCKET,
            nuid=writing,
            size=len(content),
            chunks=len(starts),
            digest=f"SHA-256={base64.urlsafe_b64encode(digest.digest()).decode()}",
        )
        with reaching_the_log():
            for start in starts:
                await self._log.jetstream.publish(
                    _chunk_subject(writing), content[start : start + PART_BYTES]
                )
            await self._log.jetstream.publish(subject, orjson.dumps(description.as_dict()))

    async def get(self, sha256: str) -> bytes | None:
        """None if it is not there, or not whole."""
        found = await self._log.fetch(_STREAM, last_by_subj=_description_subject(sha256))
        if found is None:
            return None
        description, chunks, position = orjson.loads(found.data), [], 0
        for _ in range(description["chunks"]):
            subject = _chunk_subject(description["nuid"])
            if chunk := await self._log.fetch(_STREAM, seq=position + 1, next_by_subj=subject):
                chunks.append(chunk.data)
                position = chunk.position
        content = b"".join(chunks)
        return content if hashlib.sha256(content).hexdigest() == sha256 else None
