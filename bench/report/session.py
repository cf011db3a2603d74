"""One group's run: the user's choices laid over the group's defaults, and the report that it prints."""

import os
import platform
import re
from pathlib import Path

from runner import Contender, run_in_turns, say

PEERS = {"box2d3": "Box2D 3", "box2d2": "Box2D 2.4", "chipmunk": "Chipmunk"}
BOX2D_DEFAULT_SUBSTEPS = 4
BOX2D_JOINTS = ("Box2D 3 has distance joints with its own damping ratio of 2, and the highest frequency that it "
                "allows: 15 Hz for each sub-step, which with 4 is its default.")


def number(value):
    """Three significant digits, with no exponent for large values."""
    return f"{value:,.0f}" if abs(value) >= 999.5 else f"{value:.3g}"


def times(ratio):
    return f"{number(ratio)}x"


def percent(share, signed=False):
    return f"{100 * share:{'+' if signed else ''}.1f}%"


def failed_figures(run):
    """The names of the figures that a run has past their limits."""
    return run["label"].split()[1:]


def machine():
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"


class Session:
    def __init__(self, build, choices, folder):
        self.build = build
        self.choices = choices
        self.folder = folder
        self.lines = []
        self.failures = []
        self.records = []
        self._notes = []

    def choice(self, name, default):
        value = getattr(self.choices, name)
        return default if value is None else value

    def peers(self, default):
        """A contender for each wanted peer that is installed."""
        found = []
        for name in self.choice("peers", default):
            if name in self.build.programs:
                alternative = {"spatial_hash": 1} if name == "chipmunk" else None
                found.append(Contender(PEERS[name], name, alternative=alternative))
            else:
                self.note(f"{PEERS[name]} is skipped: CMake did not find it.")
                say(self._notes[-1])
        return found

    def box2d3(self):
        """Box2D 3 in a list, or an empty one, for the groups that know no other peer."""
        return [peer for peer in self.peers(["box2d3"]) if peer.program == "box2d3"]

    def measure(self, contenders, patterns, rounds, timed=True, **flags):
        """`rounds` is a default, which the user's choice replaces."""
        rounds = self.choice("rounds", rounds)
        run_in_turns(self.build, contenders, patterns, rounds, flags, self.choices.clock)
        settings = [f"{name} {value:g}" for name, value in flags.items()]
        settings += ["one run" if rounds == 1 else f"medians of {rounds} runs"]
        settings += [f"{self.choices.clock} time"] if timed else []
        self.note(", ".join(settings).capitalize() + ".")
        for contender in contenders:
            self.note(contender.engine + ".")
            if contender.rounds == 1 and rounds > 1:
                self.note(f"{contender.label}: one run.")
            self.records.append({"label": contender.label, "engine": contender.engine,
                                 "flags": {**flags, **contender.flags}, "runs": contender.runs})

    def measure_scenes(self, contenders, scenes, rounds, size=1, length=1):
        """`size` is relative to the user's; `length` is a default."""
        self.measure(contenders, [f"scene/{name}" for name in scenes], rounds, size=size * self.choices.size,
                     seed=self.choices.seed, length=self.choice("length", length))

    def note(self, text):
        if text not in self._notes:
            self._notes.append(text)

    def table(self, title, header, rows):
        """Prints a Markdown table, and under it the notes made since the last one."""
        cells = [header] + [[str(cell) for cell in row] for row in rows]
        widths = [max(len(cell) for cell in column) for column in zip(*cells)]
        cells.insert(1, ["-" * width for width in widths])
        lines = [f"### {title}", ""]
        lines += ["| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |" for row in cells]
        lines += ["", " ".join(self._notes), ""] if self._notes else [""]
        self._notes = []
        self.lines += lines
        print("\n".join(lines), flush=True)
