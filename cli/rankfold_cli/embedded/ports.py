"""Ports on loopback."""

import errno
import random
import socket
from http.client import HTTPConnection, HTTPException

from rankfold.problems import Refused

HOST = "127.0.0.1"

# Below the range from which outgoing connections take their ports: one of those could otherwise take a
# server's port in the moment of its restart.
_QUIET_PORTS = range(15000, 32000)
_handed_out: set[int] = set()


def is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise Refused(f"cannot listen on port {port}: {error.strerror}. Choose another --port") from None
        return False
    return True


def free_port(wish: int | None = None, *, run: int = 1) -> int:
    """The first of `run` free ports in a row: `wish`, if that will do."""
    if wish and all(map(is_free, range(wish, wish + run))):
        _handed_out.update(range(wish, wish + run))
        return wish
    chance = random.SystemRandom()
    while True:
        first = chance.choice(_QUIET_PORTS)
        ports = range(first, first + run)
        if _handed_out.isdisjoint(ports) and all(map(is_free, ports)):
            _handed_out.update(ports)
            return first


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def fetch(port: int, path: str) -> tuple[int, bytes]:
    """Status and body, or 0 for no answer. Unlike urllib, it never goes through the environment's proxy."""
    connection = HTTPConnection(HOST, port, timeout=3)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read()
    except (OSError, HTTPException):
        return 0, b""
    finally:
        connection.close()


def answers(port: int, path: str) -> bool:
    return fetch(port, path)[0] == 200
