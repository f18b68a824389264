"""The queue's rules, on both databases."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select

from genesieve_backend.config import Config
from genesieve_backend.database import Now
from genesieve_backend.runs import queue
from genesieve_backend.runs.reconciler import Reconciler
from genesieve_backend.runs.status import status
from genesieve_backend.startup import set_up
from genesieve_backend.tables import ASSEMBLY, Run, Study, Worker
from genesieve_backend.users import accounts


@pytest.fixture
def site(tmp_path, database):
    site = set_up(Config(data_dir=tmp_path, **database))
    yield site
    site.engine.dispose()


@pytest.fixture
def session(site):
    with site.sessions() as session:
        yield session


def submit(session, run_id, parts, seconds=1.0, runs_before=0, needs_cuda=False):
    shared = {"id": run_id, "user_id": accounts.ensure(session, "user").id, "name": "", "reading": ""}
    session.add(Study(**shared, files={}, given={}, shape={}))
    session.flush()
    run = Run(
        **shared, study_id=run_id, kind="analysis", settings={}, needs_cuda=needs_cuda, part_seconds=seconds
    )
    session.add(run)
    session.flush()
    queue.enqueue(session, run, [f"fold-{number}" for number in range(parts)], runs_before)
    session.commit()
    return run


def served(session, most=10_000):
    """The runs of the parts that one worker does, in order."""
    order = []
    while len(order) < most and (claim := queue.claim(session, "worker")):
        queue.finish(session, claim, None, 1.0)
        order.append(claim.run_id)
    return order


def enlist(session, worker_id, cuda=False):
    session.add(Worker(id=worker_id, host="", cuda=cuda, expires=Now() + 600))
    session.flush()


def test_a_small_run_goes_between_two_parts_of_a_large_one(session):
    submit(session, "large", 50, seconds=60)
    served(session, most=10)
    under_way = queue.claim(session, "worker")
    submit(session, "small", 11, seconds=0.2)
    queue.finish(session, under_way, None, 60)
    assert served(session, most=13) == ["small"] * 12 + ["large"]


def test_many_runs_of_one_user_do_not_crowd_out_anothers(session):
    for number in range(20):
        submit(session, f"eager-{number}", 10, runs_before=number)
    submit(session, "modest", 10)
    assert served(session, most=60).count("modest") == 11


def test_assembly_waits_for_every_other_part(session):
    submit(session, "run", 2)
    first, second = queue.claim(session, "a"), queue.claim(session, "b")
    queue.finish(session, second, None, 1)
    assert queue.claim(session, "b") is None
    queue.finish(session, first, None, 1)
    assert queue.claim(session, "b").name == ASSEMBLY


def test_workers_that_race_never_share_a_part(site, session):
    submit(session, "run", 60)

    def take_all(worker_id):
        taken = []
        while True:
            with site.sessions.begin() as own:
                if not (claim := queue.claim(own, worker_id)):
                    return taken
            taken.append(claim.name)

    with ThreadPoolExecutor(4) as pool:
        names = [name for taken in pool.map(take_all, "abcd") for name in taken]
    assert sorted(names) == sorted(f"fold-{number}" for number in range(60))


def test_only_the_latest_attempt_counts(session):
    submit(session, "run", 1)
    late = queue.claim(session, "a")
    queue.retry(session, late, "it died", 3)
    latest = queue.claim(session, "b")
    assert not queue.finish(session, late, None, 1) and not queue.fail(session, late, "No.")
    assert queue.finish(session, latest, None, 1)
    assert not queue.finish(session, latest, None, 1)


def test_clean_stops_do_not_count_toward_the_cap(session):
    submit(session, "run", 1)
    for _ in range(5):
        queue.put_back(session, queue.claim(session, "a"))
    for state in ("queued", "failed"):
        queue.retry(session, queue.claim(session, "a"), "it died", 2)
        assert session.scalar(select(Run.state)) == state


def test_a_run_that_asks_for_cuda_is_left_to_a_worker_with_a_card(session):
    submit(session, "run", 1, needs_cuda=True)
    enlist(session, "card", cuda=True)
    assert queue.claim(session, "core") is None
    assert queue.claim(session, "card", cuda=True)


def test_a_lease_is_freed_only_after_a_whole_lease_of_watching(site, session):
    submit(session, "run", 2)
    enlist(session, "alive")
    dead, alive = queue.claim(session, "dead"), queue.claim(session, "alive")
    reconciler, lease = Reconciler(site), int(site.config.lease_seconds)
    for second in [*range(1000, 1000 + lease), *range(5000, 5000 + lease)]:  # with a sleep between
        reconciler.free_expired(session, second)
    assert set(queue.claims(session)) == {dead, alive}
    reconciler.free_expired(session, 5000 + lease)
    assert queue.claims(session) == [alive]


def test_time_left_follows_the_pace_so_far_and_the_work_ahead(session):
    run = submit(session, "run", 10, seconds=5)
    enlist(session, "a"), enlist(session, "b")
    assert status(session, run).seconds_left == 25
    served(session, most=2)  # in a second each
    assert status(session, run).seconds_left == 4
    submit(session, "small", 3, seconds=0.5)
    assert status(session, run).seconds_left == 5
