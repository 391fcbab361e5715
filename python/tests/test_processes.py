"""Threads, interrupts and processes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading

import pytest

import thermodularity as tm

#: Work that would outlast any test if it did not stop.
ENDLESS = {"seconds": 3600, "threads": 1}


def test_other_threads_run_and_an_interrupt_stops_the_work():
    stages, started = set(), threading.Event()

    def interrupt():
        started.wait()
        os.kill(os.getpid(), signal.SIGINT)

    def progress(stage, fraction):
        stages.add(stage)
        started.set()

    thread = threading.Thread(target=interrupt, daemon=True)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        tm.sample(tm.generate.random(500, 3000), progress=progress, **ENDLESS)
    assert stages
    assert tm.optimize(tm.generate.karate()).best.modularity == pytest.approx(0.41979, abs=1e-5)


def test_a_callback_can_stop_the_work_and_nothing_is_written(tmp_path):
    graph, output = tm.generate.random(500, 3000), tmp_path / "best.csv"
    with pytest.raises(ZeroDivisionError):
        tm.optimize(graph, progress=lambda stage, done: done / 0, output=output, **ENDLESS)
    assert not output.exists()


def test_a_bar_is_shown_on_request(capsys, monkeypatch):
    monkeypatch.setattr(tm._progress, "DELAY_SECONDS", 0)
    graph = tm.generate.random(500, 3000)
    tm.optimize(graph, seconds=0.5)
    assert capsys.readouterr().err == ""
    tm.optimize(graph, seconds=0.5, progress=True)
    assert "%" in capsys.readouterr().err


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_it_works_in_processes_after_it_has_worked_here(method):
    graph = tm.generate.planted(3, 12, 120, 0.8)
    here = tm.analyze(graph)
    with multiprocessing.get_context(method).Pool(1) as pool:
        there = pool.apply_async(tm.analyze, [graph]).get(timeout=120)
    assert (there.to_dict(), there.report()) == (here.to_dict(), here.report())


def test_it_needs_only_numpy(tmp_path):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['pandas', 'scipy', 'networkx', 'igraph',"
        "'typing_extensions'])); import thermodularity as tm;"
        "print(tm.analyze([(0, 1), (1, 2)]), tm.analyze(tm.generate.karate()).report()[:15])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, cwd=tmp_path)
    assert b"<!DOCTYPE html>" in done.stdout, done.stderr
