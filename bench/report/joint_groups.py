"""The group about joints. A function's first line of documentation is its help."""

import math

from runner import Contender
from session import BOX2D_DEFAULT_SUBSTEPS, BOX2D_JOINTS, failed_figures, number

BOX2D_TUNED_SUBSTEPS = 16


def places(count):
    return lambda value: f"{round(value, count) + 0.0:.{count}f}"


def share(value):
    """As a percentage, which keeps the last nines of a loss that is almost total."""
    hundredths = round(100 * value, 4) + 0.0
    return f"{hundredths:.2f}%" if -100 <= hundredths < -99 else f"{number(hundredths)}%"


# A row is a title, a benchmark, the name of its figure, and how to show that.
CASES = [
    ("Pendulum of 1, from level: period, truly 2.34524", "pendulum", "period", places(5)),
    ("Its energy after 600 s", "pendulum", "energy", share),
    ("Pendulum of 0.1: period, truly 0.74163", "short_pendulum", "period", places(5)),
    ("Its energy after 60 s", "short_pendulum", "energy", share),
    ("Whirl at speed 300 on a rod of 1: speed after 10 s", "whirl", "speed", places(2)),
    ("Its length", "whirl", "length", places(4)),
    ("Double pendulum: energy after 60 s", "double_pendulum", "energy", share),
    ("Newton's cradle from 30 degrees: the last ball rises to", "cradle", "last_ball", places(3)),
    ("The middle ball", "cradle", "middle_ball", places(3)),
    ("The last ball, after 60 s", "cradle", "last_ball_later", places(3)),
    ("Oblique shot at 200 on a bob: the shot's speed, truly -66.667", "oblique_shot", "shot", places(3)),
    ("The bob's, truly 188.562", "oblique_shot", "bob", places(3)),
    ("Elastic dumbbell in a box: energy after 60 s", "dumbbell", "energy", share),
    ("A rope snaps taut: speed left, truly 10", "snap", "speed", places(3)),
    ("Spring of 1 Hz: frequency", "spring_1", "hertz", places(4)),
    ("Its energy after 60 s", "spring_1", "energy", share),
    ("Spring of 5 Hz: frequency", "spring_5", "hertz", places(4)),
    ("Its energy after 60 s", "spring_5", "energy", share),
    *((f"Hanging chain, load {load:,}: stretch", f"hanging_{load}", "stretch", share) for load in (100, 1000)),
    *((f"Swinging chain, load {load:,}: stretch", f"swinging_{load}", "stretch", share) for load in (100, 1000, 10**5)),
    *((f"Whipping chain, load {load:,}: energy after 20 s", f"swinging_{load}", "energy", share)
      for load in (1, 100, 1000)),
    ("Bridge under a ball of mass 100: stretch", "bridge", "stretch", share),
    ("The ball's overlap after 30 s", "bridge", "overlap", places(4)),
    ("Chain that falls in a heap: worst error of a rod", "heap", "misfit", share),
    ("Its top speed after 10 s, when it may be rolling away", "heap", "speed", places(4)),
    ("The same with a rolling resistance of 0.1", "heap", "resisted_speed", places(4)),
    ("Dropped blob: worst error of a rod", "blob", "misfit", share),
    ("One chain: microseconds a step", "chain_cost", "microseconds", number),
]


def limits_of(run, figure, show):
    least, limit = (run.get(f"{figure}_{end}") for end in ("least", "limit"))
    if limit is None:
        return "none"
    return f"at most {show(limit)}" if least is None else f"{show(least)} to {show(limit)}"


def joints(session):
    """how right joints are, beside Box2D 3 on its defaults and with more sub-steps"""
    carom = Contender("carom", "contacts")
    settings = {"defaults": BOX2D_DEFAULT_SUBSTEPS, f"{BOX2D_TUNED_SUBSTEPS} sub-steps": BOX2D_TUNED_SUBSTEPS}
    peers = [Contender(f"{peer.label}, {label}", peer.program, {"substeps": substeps})
             for peer in session.box2d3() for label, substeps in settings.items()]
    session.note("A chain is 50 rods of 0.2 with links of mass 1. Its stretch is of its whole length, at its worst.")
    if peers:
        session.note(BOX2D_JOINTS)
    session.measure([carom] + peers, ["joint"], rounds=1, timed=False)
    rows = []
    for title, case, figure, show in CASES:
        run = carom.runs[case][0]
        values = [each.median(case, figure) for each in [carom] + peers]
        missed = set(failed_figures(run)) & {figure, "escapes"}
        rows.append([title, *(show(value) if math.isfinite(value) else "-" for value in values),
                     limits_of(run, figure, show), "no" if missed else "yes"])
    for case, runs in carom.runs.items():
        if failed_figures(runs[0]):
            session.failures.append(f"carom fails {case} on {', '.join(failed_figures(runs[0]))}")
    session.table("Joints", ["Case"] + [each.label for each in [carom] + peers] + ["carom's limit", "Holds"], rows)
