"""What each NATS user may do, asked of a real server that runs nats.conf."""

import asyncio
import json
from contextlib import asynccontextmanager

import nats
import pytest

from rankfold import subjects
from rankfold.settings import SERVICES
from rankfold_cli.embedded.nats import USERS, Nats, password_variables
from rankfold_cli.embedded.ports import HOST, fetch, free_port
from rankfold_cli.embedded.process import stop

PASSWORDS = {user: f"secret-of-{user}" for user in USERS}
LOG = subjects.LOG_STREAM

WHO_MAY_PUBLISH = {
    subjects.submit("club"): {"scraper"},
    subjects.log("club", "ingest"): {"ingest"},
    subjects.log("club", "identity"): {"ingest", "identity"},
    subjects.log_part("club", "identity"): {"ingest", "identity"},
    subjects.log("club", "publisher"): {"ingest", "publisher"},
    subjects.log_part("club", "publisher"): {"ingest", "publisher"},
    subjects.appended("club"): {"ingest", "identity", "publisher"},
    subjects.published("club", "go"): {"publisher"},
    subjects.ask("rating", "club"): {"ingest", "publisher"},
    subjects.every("rating"): {"ingest", "publisher"},
    f"{subjects.inbox('ingest')}.forged": set(),
    f"$O.{subjects.FILE_BUCKET}.C.chunk": {"ingest"},
    f"$JS.API.STREAM.MSG.GET.OBJ_{subjects.FILE_BUCKET}": {"ingest"},
    f"$JS.API.STREAM.PURGE.OBJ_{subjects.FILE_BUCKET}": set(),
    f"$JS.API.STREAM.CREATE.{LOG}": {"ingest"},
    f"$JS.API.STREAM.INFO.{LOG}": set(SERVICES),
    f"$JS.API.STREAM.MSG.GET.{LOG}": set(SERVICES),
    f"$JS.API.CONSUMER.CREATE.{LOG}": set(),
    f"$JS.API.STREAM.DELETE.{LOG}": set(),
    f"$JS.API.STREAM.PURGE.{LOG}": set(),
    f"$JS.API.STREAM.UPDATE.{LOG}": set(),
    f"$JS.API.STREAM.MSG.DELETE.{LOG}": set(),
}
WHO_MAY_SUBSCRIBE = {
    ">": set(),
    "rankfold.log.>": set(),
    subjects.submit("*"): {"ingest"},
    subjects.appended("*"): set(SERVICES),
    "rankfold.published.>": {"listener"},
    **{subjects.ask(service, "*"): {service} for service in SERVICES},
    **{subjects.every(service): {service} for service in SERVICES},
    **{f"{subjects.inbox(user)}.>": {user} for user in (*SERVICES, "scraper")},
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("users")
    server = Nats(folder, free_port(), password_variables(PASSWORDS), folder / "nats.log")
    server.start()
    server.wait_until(server.is_ready)
    yield server
    stop(server)


@asynccontextmanager
async def signed_in(server, user):
    """The connection, and the server's complaints about it."""
    complaints = []

    async def note(error):
        complaints.append(str(error))

    url = f"nats://{user}:{PASSWORDS[user]}@{HOST}:{server.port}"
    async with await nats.connect(url, error_cb=note, inbox_prefix=subjects.inbox(user)) as bus:
        yield bus, complaints


async def permitted(bus, complaints):
    await bus.flush()
    await bus.flush()  # the first ping may overtake what was still buffered
    refused = any("permissions violation" in complaint.lower() for complaint in complaints)
    complaints.clear()
    return not refused


@pytest.mark.parametrize("user", USERS)
async def test_a_user_reaches_its_own_subjects_and_no_others(server, user):
    async with signed_in(server, user) as (bus, complaints):
        for subject, users in WHO_MAY_PUBLISH.items():
            await bus.publish(subject)
            assert await permitted(bus, complaints) == (user in users), f"publishing to {subject}"
        for subject, users in WHO_MAY_SUBSCRIBE.items():
            await bus.subscribe(subject)
            assert await permitted(bus, complaints) == (user in users), f"subscribing to {subject}"


async def test_a_service_may_answer_one_question_in_many_messages(server):
    async with signed_in(server, "rating") as (rating, _), signed_in(server, "publisher") as (publisher, _):
        questions = await rating.subscribe(subjects.ask("rating", "*"))
        answers = await publisher.subscribe(publisher.new_inbox())
        await asyncio.gather(permitted(rating, []), permitted(publisher, []))
        await publisher.publish(subjects.ask("rating", "club"), reply=answers.subject)
        question = await questions.next_msg(10)
        for part in (b"1", b"2", b"3"):
            await rating.publish(question.reply, part)
        assert [(await answers.next_msg(10)).data for _ in range(3)] == [b"1", b"2", b"3"]


@pytest.mark.parametrize("credentials", ["", "ingest:guess@"])
async def test_nobody_gets_in_without_a_password(server, credentials):
    with pytest.raises(nats.errors.Error, match="Authorization Violation"):
        await nats.connect(f"nats://{credentials}{HOST}:{server.port}", allow_reconnect=False)


def test_the_server_syncs_before_it_acknowledges(server):
    assert json.loads(fetch(server.monitor_port, "/jsz")[1])["config"]["sync_always"] is True
