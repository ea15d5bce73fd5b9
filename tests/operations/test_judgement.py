import datetime as dt

import pytest

from rankfold.questions import BackupStatus, CommunityStatus
from rankfold.settings import SERVICES
from rankfold_ingest.operations.backups import expired
from rankfold_ingest.operations.health import Survey, assess
from tests.operations.statuses import LEVEL, NOW, due, worker


def survey(changed):
    workers = [changed if service == changed.service else worker(service) for service in SERVICES]
    return Survey(at=NOW, workers=tuple(workers), communities=("north", "south"))


@pytest.mark.parametrize(
    "changed",
    [
        worker("rating", {"lag_facts": 3, "lag_seconds": 2}),
        worker("rating", {"rebuilding": 0.5}),
        worker("identity", {"waiting": 4}),
        worker("publisher", due(20)),
    ],
    ids=["behind but moving", "rebuilding", "decisions wait", "a list is just due"],
)
def test_ordinary_work_does_not_call_the_operator(changed):
    assert assess(survey(changed)).ok


@pytest.mark.parametrize(
    ("changed", "problem"),
    [
        (worker("rating", {"lag_facts": 3, "lag_seconds": 90, "moving": False}), "not moving for 90 s"),
        (worker("rating", {"stopped": "position 7 cannot be applied"}), "position 7"),
        (worker("rating", communities=(CommunityStatus(community="south", **LEVEL),)), "no worker holds it"),
        (worker("publisher", due(1200)), "due for 20 minutes"),
    ],
)
def test_trouble_in_one_community_is_not_shown_to_another(changed, problem):
    (finding,) = assess(survey(changed)).findings
    assert (finding.service, finding.community) == (changed.service, "north")
    assert problem in finding.problem
    assert assess(survey(changed), "north").findings == (finding,)
    elsewhere = assess(survey(changed), "south")
    assert elsewhere.ok
    assert "north" not in elsewhere.model_dump_json()


def test_a_lists_age_counts_from_its_publication():
    assert assess(survey(worker("publisher", due(0)))).lists[0].age_seconds == 2 * 86400


def test_a_damaged_log_is_one_finding_however_many_services_see_it():
    workers = tuple(
        worker(service, damage="the log has a gap. Restore it", ready=False) for service in SERVICES
    )
    health = assess(Survey(at=NOW, workers=workers))
    assert [(found.problem, found.remedy) for found in health.findings] == [
        ("the log has a gap", "Restore it")
    ]
    assert {row.state for row in health.services} == {"stopped"}


def test_a_failing_export_calls_the_operator():
    failing = worker("ingest", backup=BackupStatus(every_seconds=60, failure="No space left on device"))
    assert "No space left" in assess(survey(failing)).findings[0].problem


def test_retention_keeps_the_latest_exports_and_the_first_of_recent_months():
    daily = {NOW + dt.timedelta(days=day) for day in range(100)}  # 1 June to 8 September
    kept = {f"{moment:%m-%d}" for moment in daily - expired(daily, keep=2, months=3)}
    assert kept == {"09-08", "09-07", "09-01", "08-01", "07-01"}
