"""A second process changes no result, however it ends.

Each case is a program of its own, since pytest's process may have threads.
"""

import os
import subprocess
import sys
from textwrap import dedent

import pytest

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)

OPENING = """
import os, signal, threading, time
from hydroreport.second_process import second_process

first = os.getpid()

def work(divisor, size=0):
    if divisor == "crash" and os.getpid() != first:
        os.kill(os.getpid(), signal.SIGKILL)
    result = divisor if divisor == "crash" else 12 // divisor
    return lambda: (result, "here" if os.getpid() == first else "there", "x" * size)
"""


def output_of(program):
    command = [sys.executable, "-c", OPENING + dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60, check=False)
    assert done.stderr == ""
    return done.stdout.splitlines()


def test_results_larger_than_a_pipe_can_be_taken_in_any_order():
    assert output_of("""
        with second_process(lambda: None, work) as process:
            jobs = [process.start(divisor, 10**6) for divisor in (1, 2, 3)]
            for job in jobs[::-1]:
                print(*job()[:2], len(job()[2]))
    """) == ["4 there 1000000", "6 there 1000000", "12 there 1000000"]


def test_a_result_is_whole_after_the_process_was_suspended_while_sending_it():
    assert output_of("""
        with second_process(lambda: None, lambda n: lambda: (os.getpid(), n * "x")) as process:
            second, _ = process.start(0)()
            job = process.start(10**6)
            time.sleep(0.3)
            os.kill(second, signal.SIGSTOP)
            os.waitpid(second, os.WUNTRACED)
            os.kill(second, signal.SIGCONT)
            print(job() == (second, 10**6 * "x"))
    """) == ["True"]


def test_a_failing_job_raises_in_the_caller_who_then_does_the_rest():
    assert output_of("""
        with second_process(lambda: None, work) as process:
            before, failing, after = [process.start(divisor) for divisor in (2, 0, 4)]
            try:
                failing()
            except ZeroDivisionError:
                print("raised")
            print(*before()[:2], *after()[:2], *process.start(6)()[:2])
    """) == ["raised", "6 there 3 here 2 here"]


def test_the_caller_does_the_jobs_of_a_process_that_is_killed():
    assert output_of("""
        with second_process(lambda: None, work) as process:
            print(*process.start("crash")()[:2], *process.start(3)()[:2])
    """) == ["crash here 4 here"]


def test_the_process_ends_when_the_program_is_killed():
    # The output would stay open, and this would time out, if the process lived on.
    assert output_of("""
        with second_process(lambda: None, work) as process:
            print(*process.start(2)()[:2], flush=True)
            process.start(1, 10**6)
            os.kill(first, signal.SIGKILL)
    """) == ["6 there"]


@pytest.mark.parametrize(
    "obstacle",
    [
        "threading.Thread(target=threading.Event().wait, daemon=True).start()",
        "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])",
        "os.fork = lambda: open('')",
    ],
    ids=["a thread", "one core", "no fork"],
)
def test_there_is_none_where_it_would_be_unsafe_or_useless(obstacle):
    assert output_of(f"""
        {obstacle}
        with second_process(lambda: None, work) as process:
            print(process)
    """) == ["None"]
