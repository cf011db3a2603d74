"""The groups that time anything but whole scenes. A function's first line of documentation is its help."""

import statistics
import time
from pathlib import Path

from runner import Contender, execute, say
from session import number, percent, times

BENCH = Path(__file__).resolve().parent.parent


def micro(session):
    """collision tests, responses, times of impact, pairs, add and remove, rollback and sleep"""
    collision, world = Contender("collision", "collision"), Contender("world", "world")
    session.measure([collision], ["micro"], rounds=3)
    session.measure([world], ["micro"], rounds=3, size=session.choices.size, seed=session.choices.seed)
    rows = []
    for contender in (collision, world):
        for name, runs in contender.runs.items():
            if "items_per_second" in runs[0]:
                rate = contender.median(name, "items_per_second")
                hits = percent(runs[0]["share_hit"]) if "share_hit" in runs[0] else ""
                rows.append([name.replace("_", " "), number(rate / 1e6), number(1e9 / rate), hits])
    session.note("Pairs, adds and removes include the steps that they cause.")
    session.table("Throughput", ["Operation", "Millions a second", "ns each", "Share that hit"], rows)

    step = world.median("pile_awake_step")
    rows = [[title, number(1000 * world.median(name)), f"{number(100 * world.median(name) / step)}%",
             number(world.median(name, "awake")) if "awake" in world.runs[name][0] else ""]
            for title, name in (("A step, sleep off", "pile_awake_step"), ("A step, sleep on", "pile_asleep_step"),
                                ("Rollback by assignment", "pile_rollback"))]
    session.table("The settled pile", ["Operation", "Microseconds", "Of an awake step", "Bodies awake"], rows)


def queries(session):
    """each query on the plinko world beside Box2D 3, at 1 and at 10 times the size"""
    rows = []
    for size in (1, 10):
        carom, peers = Contender("carom", "queries"), session.box2d3()
        session.measure([carom] + peers, ["query"], rounds=5, size=size * session.choices.size,
                        seed=session.choices.seed)
        for name in carom.runs:
            rows.append([name, f"{size}x", number(1e6 * carom.median(name)), number(carom.median(name, "found"))])
            for peer in peers:
                rows[-1] += [number(1e6 * peer.median(name)), number(peer.median(name, "found")),
                             times(peer.over(carom, name))]
    header = ["Query", "Size", "carom, ns", "Found", "Box2D 3, ns", "Found", "Over carom"]
    session.table("Queries", header[:len(rows[0])], rows)


def memory(session):
    """the bytes of a large and a small world, and how each hostile scene's time and memory grow at 10 times the size"""
    carom = Contender("carom", "memory")
    session.measure([carom], ["memory", "hostile"], rounds=1, size=session.choices.size, seed=session.choices.seed)
    rows = []
    for small in [name for name in carom.runs if name.endswith("_1x")]:
        scene = small[:-len("_1x")]
        large = f"{scene}_10x"
        lost = carom.median(small, "lost") + carom.median(large, "lost")
        if lost:
            session.failures.append(f"{scene} loses bodies")
        rows.append([scene.replace("_", " "), number(carom.median(large, "bodies")), number(carom.median(large)),
                     times(carom.median(large) / carom.median(small)), number(carom.median(large, "peak_bytes") / 1e6),
                     times(carom.median(large, "peak_bytes") / carom.median(small, "peak_bytes")), number(lost)])
    session.note("Growth is from a tenth of the size. Memory is the peak held from operator new, under a 2 GB cap.")
    columns = ["Scene", "Size", "ms", "Growth of time", "Peak MB", "Growth of memory", "Lost or not finite"]
    session.table("Hostile scenes", columns, rows)
    rows = [[title, number(carom.median(name, "bytes")), number(carom.median(name, "bytes_a_body"))]
            for title, name in (("pile", "pile"), ("four balls flying in a box", "flying_4"),
                                ("four balls resting in a box", "resting_4"))]
    session.note("All that a world holds after stepping, with the World itself.")
    session.table("Memory", ["Scene", "Bytes", "Bytes a body"], rows)


def compile_time(session):
    """what a file pays to include carom.hpp, and to compile the step"""
    rounds = session.choice("rounds", 1)
    levels = ["-O0", "-O2"]
    rows = []
    for title, file, *flags in (("Include carom.hpp", "include.cpp"), ("Compile the step", "step.cpp"),
                                ("Call a step that is compiled elsewhere", "step_extern.cpp"),
                                ("Call the step of carom::compiled", "step.cpp", "-DCAROM_COMPILED")):
        say(title)
        rows.append([title])
        for level in levels:
            command = [session.build.compiler["path"], "-std=c++20", level, "-I", BENCH.parent / "include", "-c",
                       BENCH / "compile_time" / file, "-o", session.folder / "compile_time.o", *flags]
            rows[-1].append(number(statistics.median(seconds_to_run(command) for _ in range(rounds))))
    (session.folder / "compile_time.o").unlink()
    session.note(f"{session.build.compiler['name']}.")
    session.table("Seconds to compile", ["File"] + levels, rows)


def seconds_to_run(command):
    start = time.perf_counter()
    execute(command)
    return time.perf_counter() - start
