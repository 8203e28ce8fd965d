"""A scheduler and its workers on this machine's loopback interface."""

import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from distributed import LocalCluster

import castviewer
from castviewer import CastviewerError, Job, api
from castviewer.engine import cluster as cluster_module
from castviewer.project.database import Database


@pytest.fixture
def cluster():
    with LocalCluster(n_workers=0, processes=True, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        yield cluster


@pytest.fixture
def start_worker(cluster):
    workers = []

    def start():
        options = ["--host", "127.0.0.1", "--nthreads", "1", "--no-nanny", "--no-dashboard"]
        options += ["--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, *options]
        workers.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        worker.wait()


def results(project):
    with closing(Database(project, create=False)) as database:
        tables = ("chunks", "tracks", "faces", "descriptions", "crops", "maps", "placements")
        return {table: database.rows(f"SELECT * FROM {table}") for table in tables}


def test_the_result_equals_a_local_run_though_a_worker_is_killed(
    cluster, start_worker, demo_film, analysed_demo, tmp_path
):
    doomed = start_worker()

    def kill_at_work(_progress):
        if doomed.poll() is None and any(worker.processing for worker in list(cluster.scheduler.workers.values())):
            doomed.kill()
            doomed.wait()
            start_worker()

    project = tmp_path / "cluster.cast"
    castviewer.analyze(
        demo_film, project=project, models="none", job=Job(kill_at_work), scheduler=cluster.scheduler_address
    )
    assert doomed.returncode is not None
    assert results(project)["crops"]
    assert results(project) == results(analysed_demo)


def test_a_lost_scheduler_ends_the_scan_with_one_sentence(cluster, demo_film, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster_module, "_CONNECT_SECONDS", 1)
    address, closed = cluster.scheduler_address, []

    def close_once_busy(_progress):
        if not closed and cluster.scheduler.tasks:
            closed.append(cluster.close())

    with api.open_films([shutil.copy(demo_film, tmp_path)]) as session:
        with pytest.raises(CastviewerError, match=r"^The scheduler at \S+ is lost[^\n]*$"):
            session.analyze("none", job := Job(close_once_busy), scheduler=address)
        assert "no workers yet" in job.notices[0]
        with pytest.raises(CastviewerError, match="No Dask scheduler answers"):
            session.analyze("none", scheduler=address)
