import os
import signal
import subprocess
import sys

import pytest

from rankfold_cli.embedded import supervisor
from rankfold_cli.embedded.process import Process, stop
from tests.instances import wait_for


def shell(script, folder):
    return Process("child", ["/bin/sh", "-c", script], os.environ, folder / "child.log")


def test_what_keeps_dying_is_started_ever_more_slowly_and_forgiven_once_it_has_settled(tmp_path):
    child, reports = shell("exit 3", tmp_path), []
    child.start()
    keeper = supervisor.Supervisor([child], reports.append)
    now, delays = keeper.wards[0].started, []
    for lifetime in [0] * 8 + [60]:
        wait_for(lambda: not child.pid)
        now += lifetime
        keeper.tend(now)
        delays.append(keeper.wards[0].due - now)
        assert not keeper.tend(now + delays[-1] / 2)
        now = keeper.wards[0].due
        assert keeper.tend(now)
    stop(child)

    assert delays == pytest.approx([0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 5, 5, 0.1])
    assert "child ended with status 3" in reports[0]


def test_a_child_that_ignores_the_request_to_stop_is_killed(tmp_path):
    child = shell("trap '' TERM; echo deaf; exec sleep 60", tmp_path)
    child.start()
    child.wait_until(child.log.read_text)
    stop(child, patience=0.1)
    assert child.exit_status == -signal.SIGKILL


def test_a_long_log_is_set_aside_while_the_child_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "LARGEST_LOG", 3)
    child = shell("echo earlier; exec sleep 60", tmp_path)
    child.start()
    child.wait_until(child.log.read_text)
    supervisor.Supervisor([child], print).tend(1)
    stop(child)
    assert ((tmp_path / "child.log.1").read_text(), child.log.read_text()) == ("earlier\n", "")


def test_even_a_paused_child_ends_when_its_parent_is_killed(tmp_path):
    parent = """if True:
        import os, pathlib, signal, sys
        from rankfold_cli.embedded.process import Process
        pipe = int(sys.argv[1])
        child = Process("child", ["sleep", "600"], os.environ, pathlib.Path("log"), pass_fds=[pipe])
        child.start()
        child.send(signal.SIGSTOP)
        os.kill(os.getpid(), signal.SIGKILL)
    """
    reading, writing = os.pipe()
    done = subprocess.run([sys.executable, "-c", parent, str(writing)], cwd=tmp_path, pass_fds=[writing])
    os.close(writing)
    assert done.returncode == -signal.SIGKILL
    assert os.read(reading, 1) == b""  # the pipe ends when its last holder, the child, is gone
    os.close(reading)
