"""What a scraper meets when Rankfold cannot take its results, and what the client does about it."""

import json
import socket
import threading
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from unittest import mock

import httpx
import pytest

from rankfold import commands
from rankfold.client import Client
from rankfold.problems import NotSignedIn, Refused, Unavailable
from rankfold_cli.embedded.ports import HOST
from rankfold_ingest.service import MOST_SUBMISSIONS_AT_ONCE
from tests.instances import wait_for
from tests.scrapers.doors import Scraper

EVENING = "date,black,white,result\n2025-05-06,Claes Dirk,Aerts Bram,B"
RECEIPT = {"community": "go", "submission": "abc", "key": "abc", "position": 2, "added_later": True}


@contextmanager
def slow_senders(scraper):
    """As many uploads as ingest takes at once, each begun and not finished."""
    head = (
        f"POST /api/v1/{scraper.community}/submissions HTTP/1.1\r\nHost: {HOST}\r\n"
        f"Authorization: Bearer {scraper.token}\r\nContent-Length: 100\r\n\r\n"
    )
    with ExitStack() as uploads:
        for _ in range(MOST_SUBMISSIONS_AT_ONCE):
            upload = uploads.enter_context(socket.create_connection((HOST, scraper.instance.port + 1)))
            upload.sendall(head.encode())
        yield uploads


def test_overload_says_when_to_come_back_and_the_client_does(instance):
    scraper = Scraper(instance, "nats", "official=elo")

    def overloaded():
        answer = httpx.post(f"{scraper.api}/submissions", content="", headers=scraper.headers)
        return answer.status_code == 429 and answer

    with slow_senders(scraper) as uploads, Client(instance.ingest_url, scraper.token) as client:
        answer = wait_for(overloaded)
        assert answer.headers["Retry-After"] == "1"
        assert scraper.send(EVENING) == (429, answer.json())
        statuses = []
        client.http.event_hooks["response"] = [
            lambda r: statuses.append(r.status_code),
            lambda _: uploads.close(),
        ]
        assert client.submit(scraper.community, EVENING).status == "recorded"
        assert (statuses[0], statuses[-1]) == (429, 201)


def test_every_error_is_an_rfc_9457_problem(instance):
    scraper = Scraper(instance, "http", "official=elo")
    with httpx.Client(base_url=scraper.api, headers=scraper.headers) as http:
        answers = [
            http.post("submissions", content=EVENING, headers={"Authorization": "Bearer rf_unknown"}),
            http.get("review"),
            http.get("submissions/unknown"),
            http.delete("submissions"),
            http.post("submissions", content=EVENING, params={"date": "soon"}),
            http.post("submissions", content=EVENING + "\n2025-05-06,Claes Dirk,Aerts Bram,X"),
        ]
    assert [answer.status_code for answer in answers] == [401, 403, 404, 405, 422, 422]
    for answer in answers:
        assert answer.headers["Content-Type"] == "application/problem+json"
        assert answer.json()["status"] == answer.status_code
        assert all(answer.json()[key] for key in ("type", "title", "detail"))
    assert [problem["line"] for problem in answers[-1].json()["problems"]] == [3]
    with Client(instance.ingest_url, scraper.token) as client, pytest.raises(Refused) as refusal:
        client.submit(scraper.community, answers[-1].request.content)
    assert [problem.line for problem in refusal.value.problems] == [3]


def test_a_command_that_is_repeated_with_its_key_acts_once(instance):
    community = instance.community("official=egf")
    headers = {"Authorization": f"Bearer {instance.operator_token}", "Idempotency-Key": "one"}
    address = f"{instance.ingest_url}/api/v1/{community}/commands/join"
    first, second = (httpx.post(address, json={"name": "Maes Noor"}, headers=headers) for _ in range(2))
    assert (second.status_code, second.json()) == (200, first.json())
    assert len(instance.json("log", community)) == 2


@contextmanager
def scripted(*script):
    """A client, whose server gives these answers in turn; None hangs up. Also the requests and the pauses."""
    answers, requests = iter(script), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(
                (self.headers["Idempotency-Key"], self.rfile.read(int(self.headers["Content-Length"])))
            )
            if answer := next(answers):
                status, headers, body = answer
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

    with HTTPServer((HOST, 0), Handler) as server, mock.patch("rankfold.client.time.sleep") as sleep:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            with Client(f"http://{HOST}:{server.server_port}", "rf_token") as client:
                yield client, requests, sleep
        finally:
            server.shutdown()


def test_the_client_repeats_a_request_after_a_hangup_and_waits_as_long_as_it_is_told():
    with scripted(None, (503, {"Retry-After": "7"}, {}), (201, {}, RECEIPT)) as (client, requests, sleep):
        assert client.submit("go", EVENING).submission == "abc"
    assert requests == [(None, EVENING.encode())] * 3
    assert 7 <= sleep.call_args.args[0] < 10


def test_the_client_repeats_a_command_under_one_key():
    with scripted(None, (200, {}, {"summary": "done"})) as (client, requests, _):
        client.command("go", commands.Join(name="Maes Noor"))
    assert requests[0] == requests[1]
    assert requests[0][0]


@pytest.mark.parametrize(
    ("answer", "failure"), [((401, {}, {}), NotSignedIn), ((503, {"Retry-After": "3600"}, {}), Unavailable)]
)
def test_the_client_gives_up_where_repeating_cannot_help(answer, failure):
    with scripted(answer) as (client, requests, _), pytest.raises(failure):
        client.submit("go", EVENING)
    assert len(requests) == 1
