"""The faults. Each function returns at its fault's end, and signals only processes of the rig."""

import shutil
import signal
import subprocess
import time
from contextlib import suppress
from functools import partial

import psutil

from rankfold.runtime.store import LEASE_SECONDS
from rankfold.settings import SERVICES
from tests.instances import wait_for
from tests.servers import run_sql

LONGEST_SECONDS = 2.0


def _last_a_while(chance):
    time.sleep(chance.uniform(0.2, LONGEST_SECONDS))


def kill(*processes):
    for process in processes:
        process.send(signal.SIGKILL)
    wait_for(lambda: not any(process.pid for process in processes))


def _crash(process, chance):
    kill(process)
    _last_a_while(chance)
    process.start()


def kill_service(service, rig, chance):
    _crash(chance.choice(rig.of(service)), chance)


def kill_leader(rig, chance):
    _crash(rig.leader(), chance)


def kill_nats(rig, chance):
    """Every node at once."""
    kill(*rig.nodes)
    _last_a_while(chance)
    for node in rig.nodes:
        node.start()


def kill_postgres(rig, chance):
    _crash(rig.postgres, chance)


def lock_holders(rig, service):
    """The sessions that hold a community's lock for this service, with their clients' ports."""
    query = f"""SELECT DISTINCT pid, client_port FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE locktype = 'advisory' AND granted AND usename = '{service}'"""
    return dict(run_sql(rig.postgres.dsn, query))


def sessions_of(rig, worker):
    """Those of its sessions that hold locks."""
    ports = worker.postgres_relay.outgoing_ports()
    return {pid for pid, port in lock_holders(rig, worker.service).items() if port in ports}


def pause_writer(rig, chance):
    """Until PostgreSQL has ended its session, and a standby has had time to write in its place."""
    service = chance.choice(SERVICES)
    writer = wait_for(lambda: next((one for one in rig.of(service) if sessions_of(rig, one)), None))
    sessions = sessions_of(rig, writer)
    writer.send(signal.SIGSTOP)
    if [one.shard for one in rig.of(service)].count(writer.shard) == 1:
        # Paused in mid-statement, it keeps its lock until a standby wants it, and it has none.
        time.sleep(LEASE_SECONDS)
        run_sql(rig.postgres.dsn, *(f"SELECT pg_terminate_backend({pid})" for pid in sessions), "SELECT")
    wait_for(lambda: sessions.isdisjoint(lock_holders(rig, service)), 3 * LEASE_SECONDS, "the lock's loss")
    time.sleep(LONGEST_SECONDS)
    writer.send(signal.SIGCONT)


def _cut(relays_of, rig, chance):
    workers = chance.sample(rig.workers, chance.randint(1, len(rig.workers)))
    relays = [relay for worker in workers for relay in relays_of(worker)]
    for relay in relays:
        relay.mute()
    time.sleep(chance.uniform(0, 0.3))
    for relay in relays:
        relay.cut()
    _last_a_while(chance)
    for relay in relays:
        relay.mend()


def _fill(server, limit, chance):
    """The kernel then fails each write beyond `limit` bytes of a file, and tears the one that crosses it."""
    _limit_files(server, limit)
    time.sleep(LONGEST_SECONDS)
    _last_a_while(chance)
    _limit_files(server, "unlimited")


def _limit_files(server, limit):
    """As the server's own user, who needs no special right for it. A process may end meanwhile."""
    with suppress(psutil.NoSuchProcess):
        if pid := server.pid:
            parent = psutil.Process(pid)
            owner = {"user": parent.uids().real, "group": parent.gids().real}
            for member in (parent, *parent.children()):
                command = ["prlimit", f"--pid={member.pid}", f"--fsize={limit}:"]
                done = subprocess.run(command, capture_output=True, text=True, **owner)
                assert not done.returncode or "No such process" in done.stderr, done.stderr


def fill_nats_storage(rig, chance):
    leader = rig.leader()
    block = max(leader.store.glob("**/streams/RANKFOLD/msgs/*.blk"), key=lambda path: int(path.stem))
    _fill(leader, block.stat().st_size + chance.randint(1, 2000), chance)


def fill_postgres_storage(rig, chance):
    _fill(rig.postgres, 8192, chance)


def faults_for(layout):
    faults = {f"kill {service}": partial(kill_service, service) for service in SERVICES} | {
        "kill NATS": kill_nats,
        "kill PostgreSQL": kill_postgres,
        "pause a writer": pause_writer,
        "cut from NATS": partial(_cut, lambda worker: worker.nats_relays),
        "cut from PostgreSQL": partial(_cut, lambda worker: [worker.postgres_relay]),
    }
    if layout.nodes > 1:
        faults["kill the leader"] = kill_leader
    if shutil.which("prlimit"):  # Linux only
        faults |= {"fill NATS storage": fill_nats_storage, "fill PostgreSQL storage": fill_postgres_storage}
    return faults
