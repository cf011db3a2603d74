"""Builds the benchmark programs, and runs them in turns so that a drift in the machine's speed hits all alike."""

import configparser
import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1, "s": 1e3}
TIME_LIMIT = 900  # seconds for one run of one program


class BenchError(Exception):
    """Something that stops a group, with a message for the user."""


def say(message):
    print(f"== {message}", file=sys.stderr, flush=True)


class Build:
    """A build folder that CMake has configured with the benchmarks on."""

    def __init__(self, folder, jobs):
        self.folder = Path(folder)
        self.jobs = jobs
        ini = configparser.ConfigParser(interpolation=None)
        if not ini.read(self.folder / "bench" / "Release.ini"):
            raise BenchError(f"{folder} holds no Release build of the benchmarks")
        self.programs = dict(ini["programs"])
        self.compiler = dict(ini["compiler"])
        self._built = set()

    def make(self, names):
        absent = [name for name in names if name not in self.programs]
        if absent:
            raise BenchError(f"this toolchain cannot build {', '.join(absent)}; see {self.folder}/configure.log")
        targets = [f"carom_bench_{name}" for name in sorted(set(names) - self._built)]
        if not targets:
            return
        say(f"Building {' '.join(targets)}")
        command = ["cmake", "--build", self.folder, "--config", "Release", "--parallel", str(self.jobs), "--target"]
        if subprocess.run(command + targets, stdout=sys.stderr, check=False).returncode != 0:
            raise BenchError("the build failed")
        self._built.update(names)


def execute(command, allowed=(0,)):
    """Runs a command to its end, and returns what it printed."""
    shown = " ".join(map(str, command))
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=TIME_LIMIT, check=False)
    except subprocess.TimeoutExpired:
        raise BenchError(f"{shown} ran for over {TIME_LIMIT} s") from None
    if done.returncode not in allowed:
        raise BenchError(f"{shown} ended with status {done.returncode}:\n{done.stderr.strip()}")
    return done.stdout


@dataclass
class Contender:
    """A program with its flags, and what it has measured so far."""

    label: str
    program: str
    flags: dict = field(default_factory=dict)
    rounds: Optional[int] = None  # if it is too slow to take part in all of them
    alternative: Optional[dict] = None  # more flags, tried in the first round and kept where they are faster
    remark: str = ""  # what sets it apart from another contender with the same label
    engine: str = ""
    runs: dict = field(default_factory=lambda: defaultdict(list))  # by benchmark: a record for each round
    uses_alternative: dict = field(default_factory=dict)  # by pattern

    def median(self, name, key="ms"):
        return statistics.median(run[key] for run in self.runs[name])

    def over(self, other, name, key="ms"):
        """The median, over the rounds, of this one's figure divided by the other's."""
        return statistics.median(a[key] / b[key] for a, b in zip(self.runs[name], other.runs[name]))

    def run(self, build, pattern, common_flags, clock):
        flags = {**common_flags, **self.flags}
        if self.alternative and pattern not in self.uses_alternative:
            plain, other = (self._once(build, pattern, each, clock) for each in (flags, {**flags, **self.alternative}))
            self.uses_alternative[pattern] = total_time(other) < total_time(plain)
            records = min(plain, other, key=total_time)
        else:
            extra = self.alternative if self.uses_alternative.get(pattern) else {}
            records = self._once(build, pattern, {**flags, **extra}, clock)
        for name, record in records.items():
            self.runs[name].append(record)

    def _once(self, build, pattern, flags, clock):
        with tempfile.TemporaryDirectory() as folder:
            out = Path(folder) / "out.json"
            printed = execute([build.programs[self.program], f"--benchmark_filter=^{pattern}/",
                               f"--benchmark_out={out}", "--benchmark_min_time=0.1",
                               *(f"--{name}={value}" for name, value in flags.items())])
            output = json.loads(out.read_text())
        # Chipmunk says so as it starts, and has no other way to ask.
        self.engine = output["context"]["engine"] + (" with assertions on" if "Debug Enabled" in printed else "")
        records = {}
        for record in output["benchmarks"]:
            if record.get("error_occurred"):
                raise BenchError(f"{self.label}, {record['name']}: {record['error_message']}")
            record["ms"] = record["cpu_time" if clock == "cpu" else "real_time"] * MILLISECONDS[record["time_unit"]]
            records[record["name"].split("/")[1]] = record
        return records


def total_time(records):
    return sum(record["ms"] for record in records.values())


def run_in_turns(build, contenders, patterns, rounds, flags, clock):
    """Each pattern is a regular expression for the `kind/name` of the benchmarks that one process runs."""
    build.make([contender.program for contender in contenders])
    for index in range(rounds):
        say(f"Round {index + 1} of {rounds}: {', '.join(contender.label for contender in contenders)}")
        for pattern in patterns:
            for contender in contenders:
                if index < (contender.rounds or rounds):
                    contender.run(build, pattern, flags, clock)
