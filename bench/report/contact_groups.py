"""The groups about lasting contact. A function's first line of documentation is its help."""

import statistics

from runner import Contender
from session import BOX2D_DEFAULT_SUBSTEPS, failed_figures, number, times

BOX2D_BEST_SUBSTEPS = 64

# A row is a title, a benchmark, and the names of its figures.
CASES = [
    ("Pit of 5,000: mean, worst overlap", "pit", ["mean_overlap", "worst_overlap"]),
    ("Pit: height over the densest packing's", "pit", ["height"]),
    ("500 marbles: mean, worst overlap", "marbles", ["mean_overlap", "worst_overlap"]),
    ("Column of 100, radius 0.5: the top sinks", "columns", ["large_sink"]),
    ("Column of 100, radius 0.05: the top sinks", "columns", ["small_sink"]),
    ("Dead drop of mass 50 on five: share of its speed that comes back", "dead_drop", ["hop"]),
    ("Dead drop: worst overlap", "dead_drop", ["worst_overlap"]),
    ("Jar of fruit: overlap at worst, at rest", "jar", ["worst_overlap", "last_overlap"]),
    ("Melon on a cherry: overlap at worst, after 0.25 s", "melon", ["worst_overlap", "late_overlap"]),
    ("Mass 1,000 on 1: sinks", "heavy", ["thousand_sink"]),
    ("Mass 100,000 on 1: sinks", "heavy", ["hundred_thousand_sink"]),
    ("Thin dead cut: degrees off", "thin_cut", ["degrees_off"]),
    ("Marble in a bowl: share of its energy regained", "bowl", ["regained"]),
    ("Half turn: share of the speed kept", "half_turn", ["kept"]),
    ("Half turn: sinks", "half_turn", ["sink"]),
    ("Narrowest gap that a steered ball passes, over its width", "narrow_gap", ["narrowest"]),
    ("Cursor presses balls on a wall: overlap at worst, at the end", "cursor", ["worst_overlap", "last_overlap"]),
    ("Spinning box: balls lost, of 100", "tumbler", ["lost"]),
    ("Settled pile at dt / 10: farthest move", "slow_motion", ["moved"]),
]

SMALL_WORLDS = {
    "jar_landing": "A jar, while 48 fruit land",
    "jar_resting": "The full jar at rest",
    "bowl": "A marble in a bowl of 512 segments",
    "heavy": "Mass 1,000 resting on 1",
    "flying": "Four balls flying",
}

BYSTANDER_LIMIT = 1.3
STEERING_LIMIT = 3
SMALL_WORLD_LIMIT = 100  # microseconds a step


def limit_of(run, figure):
    if f"{figure}_least" in run:
        return f"at least {number(run[f'{figure}_least'])}"
    return number(run[f"{figure}_limit"]) if f"{figure}_limit" in run else "none"


def contacts(session):
    """how right lasting contact is, beside Box2D 3 on its defaults and on its best settings"""
    carom = Contender("carom", "contacts")
    peers = [Contender(f"{peer.label}, {label}", peer.program, {"substeps": substeps}) for peer in session.box2d3()
             for label, substeps in (("defaults", BOX2D_DEFAULT_SUBSTEPS), ("best", BOX2D_BEST_SUBSTEPS))]
    session.note("Overlaps, sinks and moves are in radii of the smaller ball.")
    if peers:
        session.note(f"Box2D 3 has its length unit set for each case. At its best it takes {BOX2D_BEST_SUBSTEPS} "
                     f"sub-steps, with contacts at {BOX2D_BEST_SUBSTEPS * 60 // 8} Hz.")
    session.measure([carom] + peers, ["contact"], rounds=1, timed=False, seed=session.choices.seed)
    rows = []
    for title, case, figures in CASES:
        run = carom.runs[case][0]
        missed = set(failed_figures(run)) & {*figures, "escapes"}
        cells = [", ".join(number(round(each.runs[case][0][name], 4)) for name in figures) for each in [carom] + peers]
        rows.append([title, *cells, ", ".join(limit_of(run, name) for name in figures), "no" if missed else "yes"])
    for case, runs in carom.runs.items():
        if failed_figures(runs[0]):
            session.failures.append(f"carom fails {case} on {', '.join(failed_figures(runs[0]))}")
    header = ["Case"] + [each.label for each in [carom] + peers] + ["carom's limit", "Holds"]
    session.table("Lasting contact", header, rows)


def effort(session):
    """what a hard pile costs the bodies beside it, what steering costs, and the step of small worlds"""
    carom = Contender("carom", "contacts", {"cpu_clock": int(session.choices.clock == "cpu")})
    session.measure([carom], ["effort"], rounds=3, seed=session.choices.seed)

    def judged(title, value, limit, show):
        """The last three cells of a row."""
        if value > limit:
            session.failures.append(f"{title}: {show(value)} is over {show(limit)}")
        return [show(value), show(limit), "no" if value > limit else "yes"]

    rows = []
    for name, title in (("shallow_pile", "A shallow pile"), ("small_gas", "A gas of marbles"),
                        ("large_gas", "A gas of balls 60 times as wide")):
        runs = carom.runs[name]
        ratio = statistics.median((run["both_us"] - run["marbles_us"]) / run["unrelated_us"] for run in runs)
        rows.append([title] + [number(carom.median(name, key)) for key in ("unrelated_us", "marbles_us", "both_us")] +
                    judged(f"{title} beside the marbles", ratio, BYSTANDER_LIMIT, times))
    session.note("Times are microseconds a step. The ratio is (both - marbles alone) / alone, over four seeds.")
    session.table("5,000 unrelated balls beside a hard pile of 500 marbles",
                  ["Unrelated balls", "Alone", "Marbles alone", "Both", "Ratio", "Limit", "Holds"], rows)

    ratio = statistics.median(run["bouncy_us"] / run["dead_us"] for run in carom.runs["steered"])
    session.note("Times are microseconds a frame, with the steering.")
    session.table("1,000 steered circles", ["Restitution 0", "Restitution 1", "Ratio", "Limit", "Holds"],
                  [[number(carom.median("steered", key)) for key in ("dead_us", "bouncy_us")] +
                   judged("Steering at restitution 1", ratio, STEERING_LIMIT, times)])

    rows = [[title, number(carom.median("small_worlds", f"{name}_substeps"))] +
            judged(f"{title}, in microseconds", carom.median("small_worlds", f"{name}_us"), SMALL_WORLD_LIMIT, number)
            for name, title in SMALL_WORLDS.items()]
    session.table("Small worlds, with sleep off",
                  ["World", "Mean substeps", "Microseconds a step", "Limit", "Holds"], rows)
