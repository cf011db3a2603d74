"""The group that times today's headers against those of the first release."""

import io
import subprocess
import tarfile
from pathlib import Path

from runner import BenchError, Contender
from scene_groups import STEPS_PER_SMALL_FRAME, verdict
from session import number, times

ROOT = Path(__file__).resolve().parent.parent.parent
FIRST_RELEASE = "9d50f95"
SCENES = ["bullets", "pool", "flying_64", "flying_256", "gas", "plinko", "pile", "crowd", "arcade", "resting_1"]


def unpack_first_release(folder):
    """Puts its include/ in the folder. Files keep the date of the commit, so doing this again rebuilds nothing."""
    try:
        archive = subprocess.run(["git", "-C", ROOT, "archive", FIRST_RELEASE, "include"], capture_output=True,
                                 check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise BenchError(f"version 1.0 is taken from commit {FIRST_RELEASE}, which git does not find in {ROOT}. "
                         "Use a clone with the whole history: `git fetch --unshallow` completes one.") from None
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(folder)


def release(session):
    """the speed over version 1.0, whose headers are taken from the git history"""
    unpack_first_release(session.build.folder / "first_release")
    names = session.choice("scenes", SCENES)
    today, first = Contender("today", "release_today"), Contender("1.0", "release_first")
    session.measure_scenes([today, first], names, rounds=7)
    rows = [[scene, number(first.median(scene)), number(today.median(scene)), times(first.over(today, scene)),
             verdict(session, today, scene)] for scene in names]
    session.note(f"One thread, and the same flags. A frame of pool is a shot of 300 steps, and one of flying or "
                 f"resting balls is {STEPS_PER_SMALL_FRAME} steps.")
    session.table("Speed over version 1.0", ["Scene", "1.0, ms a frame", "Today", "Speed-up", "Holds"], rows)
