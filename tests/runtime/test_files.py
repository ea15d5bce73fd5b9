import hashlib
from unittest import mock

import nats
import pytest

from rankfold import subjects
from rankfold.problems import Unavailable
from rankfold.runtime.log import PART_BYTES
from rankfold_ingest.files import Files

LONG = bytes(range(251)) * (PART_BYTES // 100)


def name_of(content):
    return hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize("content", [b"", b"1 Aerts Noor 3d", LONG], ids=["empty", "short", "long"])
async def test_a_file_comes_back_as_it_was_sent(log, content):
    files = await Files.open(log, 1)
    assert await files.get(name_of(content)) is None
    await files.put(content)
    assert await files.get(name_of(content)) == content
    described = await (await log.jetstream.object_store(subjects.FILE_BUCKET)).get_info(name_of(content))
    assert described.size == len(content)


@pytest.mark.parametrize("lost", range(1, 5))
async def test_a_file_is_whole_after_a_retry_whichever_answer_was_lost(log, lost):
    files, publish, sent = await Files.open(log, 1), log.jetstream.publish, []

    async def losing_an_answer(subject, data):
        sent.append(await publish(subject, data))
        if len(sent) == lost:
            raise nats.errors.TimeoutError

    with mock.patch.object(log.jetstream, "publish", losing_an_answer), pytest.raises(Unavailable):
        await files.put(LONG)
    await files.put(LONG)
    assert await files.get(name_of(LONG)) == LONG
