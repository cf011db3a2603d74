"""The groups that time whole scenes. A function's first line of documentation is its help."""

import re
import statistics

from chart import Bar, draw_chart
from runner import BenchError, Contender, execute, say
from session import BOX2D_DEFAULT_SUBSTEPS, BOX2D_JOINTS, PEERS, failed_figures, machine, number, percent, times

STANDARD = ["gas", "pile", "crowd", "plinko", "bullets", "arcade", "pool", "pit", "swarm",
            "ring", "ring_falling", "drum"]
ARCADES = ["arcade_bouncy", "arcade_mixed", "arcade_floor", "arcade_fast"]
JOINTED = ["ropes", "cloth", "cloth_large"]
SMALL = [f"{motion}_{count}" for motion in ("flying", "resting") for count in (1, 4, 16, 64, 256)]
STEPS_PER_SMALL_FRAME = 100
CLUTTER = {"gas_segments": "40 long slanted segments", "gas_lines": "40 infinite slanted lines",
           "gas_sensors": "20 huge sensors: static circles", "gas_drifting_sensors": "Likewise, drifting circles",
           "gas_capsule_sensors": "Likewise, capsules", "gas_box_sensors": "Likewise, filled boxes"}
ALL_SCENES = STANDARD + JOINTED + ARCADES + ["impact", "gas_dense", "gas_shot", *CLUTTER] + SMALL
PACKED = ["pile", "crowd", "arcade", "pit"]
FIGURES = ["escapes", "energy_drift", "mean_overlap", "worst_overlap", "height", "rms_speed", "top_speed", "laps",
           "crossings", "missed", "invented", "last_stretch", "worst_stretch"]
MOST_SUBSTEPS = 128  # that the search gives Box2D 3 in the pit and the cloths
MOST_RING_SUBSTEPS = 32  # likewise in the ring


def held_to_box2d3(session, scene):
    """The figures of a scene whose limit is what Box2D 3 gives."""
    if scene == "swarm":
        return ["mean_overlap"]
    return ["mean_overlap", "worst_overlap"] if session.choices.size > 1 and scene in PACKED else []


def verdict(session, contender, scene, box2d3=None):
    """Whether a scene holds its quality."""
    run = contender.runs[scene][0]
    if not run.get("label"):
        return "not judged"
    failures = failed_figures(run)
    relative = held_to_box2d3(session, scene)
    if box2d3:
        failures += [name for name in relative if run[name] > box2d3.runs[scene][0][name]]
    if failures and contender.program not in PEERS:
        session.failures.append(f"{contender.label} fails {scene} on {', '.join(failures)}")
    unjudged = ", overlap not judged" if relative and not box2d3 else ""
    return (f"no: {', '.join(failures)}" if failures else "yes") + unjudged


def sub_steps(count):
    return f"{count} sub-step{'s' if count > 1 else ''}"


def trial(session, program, scene, figure, **flags):
    """One figure from one whole run of a scene, which is not reported."""
    contender = Contender(program, program, flags)
    session.build.make([program])
    contender.run(session.build, f"scene/{scene}", {"size": session.choices.size, "seed": session.choices.seed}, "wall")
    return contender.median(scene, figure)


def matching_substeps(session, scene, figure):
    """The fewest sub-steps with which Box2D 3's figure is at most carom's, or None. It tries the most, then bisects."""
    goal = trial(session, "scenes", scene, figure)

    def matches(substeps):
        value = trial(session, "box2d3", scene, figure, substeps=substeps)
        say(f"In {scene}, {figure} is {number(goal)} in carom, and {number(value)} with {sub_steps(substeps)}")
        return value <= goal

    if not matches(MOST_SUBSTEPS):
        return None
    too_few, enough = 0, MOST_SUBSTEPS
    while enough - too_few > 1:
        substeps = (too_few + enough) // 2
        too_few, enough = (too_few, substeps) if matches(substeps) else (substeps, enough)
    return enough


def on_defaults(peer):
    return Contender(peer.label, peer.program, {"substeps": BOX2D_DEFAULT_SUBSTEPS}, remark="on its defaults")


def default_and_matched(session, peer, scene, figure):
    """Box2D 3 twice: on its defaults, and with the sub-steps that bring a figure nearest to carom's."""
    measure = figure.split("_")[-1]
    if session.choice("length", 1) < 1:
        session.note(f"The {measure} is judged only at the full length, so Box2D 3 is not matched to carom in {scene}.")
        return [on_defaults(peer)]
    substeps = matching_substeps(session, scene, figure)
    remark = (f"at equal {measure}, with {sub_steps(substeps)}" if substeps else
              f"with {MOST_SUBSTEPS} sub-steps, and still more {measure}")
    matched = Contender(peer.label, peer.program, {"substeps": substeps or MOST_SUBSTEPS}, remark=remark)
    return [on_defaults(peer), matched]


def peers_in_pit(session, peer, scene):
    """Box2D 3 runs the pit on its defaults, and at carom's overlap. Any other peer runs it once."""
    return default_and_matched(session, peer, scene, "mean_overlap") if peer.program == "box2d3" else [peer]


def peers_with_joints(session, peer, scene):
    """Box2D 3 runs these scenes on its defaults, and a cloth at carom's stretch too. Any other peer skips them."""
    if peer.program != "box2d3":
        session.note(f"{peer.label} skips the scenes of joints.")
        return []
    session.note(BOX2D_JOINTS)
    return [on_defaults(peer)] if scene == "ropes" else default_and_matched(session, peer, scene, "last_stretch")


def peers_in_ring(session, peer, scene):
    """Box2D 3 runs the ring with the fewest sub-steps that keep every ball in. Any other peer runs it as it is."""
    if peer.program != "box2d3":
        return [peer]
    if session.choice("length", 1) < 1:
        session.note("Escapes are counted only at the full length, so Box2D 3 takes 1 sub-step in the ring.")
        return [Contender(peer.label, peer.program)]
    # More sub-steps do not always lose fewer balls, so this counts up and does not bisect.
    for substeps in range(1, MOST_RING_SUBSTEPS + 1):
        escapes = trial(session, "box2d3", scene, "escapes", least_substeps=substeps)
        say(f"With {sub_steps(substeps)}, {number(escapes)} balls leave Box2D 3's ring")
        if escapes == 0:
            remark = f"with {sub_steps(substeps)}"
            return [Contender(peer.label, peer.program, {"least_substeps": substeps}, remark=remark)]
    return [Contender(peer.label, peer.program, remark=f"with 1 sub-step; it loses balls with up to {substeps}")]


# The scenes that set Box2D 3's sub-steps for themselves.
MATCHED = {"pit": peers_in_pit, "ring": peers_in_ring, "ring_falling": peers_in_ring,
           **dict.fromkeys(JOINTED, peers_with_joints)}


def compare(session, title, names, peers, rounds):
    """Prints carom and its peers on the named scenes. Returns carom's contender, and the peers' for each scene."""
    carom = Contender("carom", "scenes")
    rivals = {scene: peers for scene in names}
    if others := [scene for scene in names if scene not in MATCHED]:
        session.measure_scenes([carom] + peers, others, rounds)
    for scene, peers_in in MATCHED.items():
        if scene in names:
            rivals[scene] = [each for peer in peers for each in peers_in(session, peer, scene)]
            session.measure_scenes([carom] + rivals[scene], [scene], rounds)
    rows = []
    for scene in names:
        box2d3 = next((peer for peer in rivals[scene] if peer.program == "box2d3"), None)
        for contender in [carom] + rivals[scene]:
            run = contender.runs[scene][0]
            remark = "hash" if contender.uses_alternative.get(f"scene/{scene}") else contender.remark
            rows.append([scene if contender is carom else "", contender.label + (f" ({remark})" if remark else ""),
                         number(contender.median(scene)),
                         "" if contender is carom else times(contender.over(carom, scene)),
                         number(contender.median(scene, "p99_over_median")),
                         ", ".join(f"{name.replace('_', ' ')} {number(run[name])}" for name in FIGURES if name in run),
                         verdict(session, contender, scene, box2d3)])
    if session.choices.clock == "cpu":
        session.note("p99 / median is by the wall clock.")
    if "pool" in names:
        session.note("A frame of pool is a whole shot of 300 steps.")
    session.table(title, ["Scene", "Engine", "ms a frame", "Over carom", "p99 / median", "Quality", "Holds"], rows)
    return carom, rivals


def scenes(session):
    """the fifteen scenes beside Box2D 3 (or, without it, the other peers), with their quality and a chart"""
    names = session.choice("scenes", STANDARD + JOINTED)
    peers = session.peers(["box2d3"] if "box2d3" in session.build.programs else list(PEERS))
    carom, rivals = compare(session, "Scenes", names, peers, rounds=5)
    if any(rivals.values()):
        chart = session.folder / "scenes.svg"
        rows = [(scene, carom.median(scene), [Bar(peer.engine, peer.over(carom, scene), peer.remark)
                                              for peer in rivals[scene]]) for scene in names if rivals[scene]]
        caption = f"{carom.engine}; one thread; size {session.choices.size:g}; {machine()}"
        chart.write_text(draw_chart(rows, caption))
        say(f"Drew {chart}")


def small(session):
    """a step of 1 to 256 balls, flying in a box and resting awake, beside Box2D 3 and Chipmunk"""
    names = session.choice("scenes", SMALL)
    if others := [name for name in names if name not in SMALL]:
        raise BenchError(f"{', '.join(others)}: the small scenes are {', '.join(SMALL)}")
    carom, peers = Contender("carom", "scenes"), session.peers(["box2d3", "chipmunk"])
    session.measure_scenes([carom] + peers, names, rounds=5)

    def step_time(contender, scene):
        return number(1e6 * contender.median(scene) / STEPS_PER_SMALL_FRAME)

    rows = [[*scene.split("_"), step_time(carom, scene),
             *(f"{step_time(peer, scene)} ({times(peer.over(carom, scene))})" for peer in peers),
             verdict(session, carom, scene)] for scene in names]
    session.table("Small worlds: ns a step", ["Motion", "Balls", "carom", *(peer.label for peer in peers), "Holds"],
                  rows)


def cliffs(session):
    """loads that could be cliffs: variants of arcade and of the gas, and extreme impacts"""
    chosen = session.choice("scenes", ARCADES + [*CLUTTER, "gas_dense", "gas_shot", "impact"])
    own_tables = {"gas_dense": dense_gas, "gas_shot": shot_gas, "impact": extreme_impact}
    if names := [name for name in chosen if name not in own_tables and name not in CLUTTER]:
        compare(session, "Variants of arcade", names, session.peers(["box2d3"]), rounds=1)
    if names := [name for name in chosen if name in CLUTTER]:
        cluttered_gas(session, names)
    for name, table in own_tables.items():
        if name in chosen:
            table(session)


def cluttered_gas(session, names):
    quiet, listening = Contender("carom", "scenes"), Contender("carom, listening", "scenes", {"listen": 1})
    session.measure_scenes([quiet, listening], ["gas"] + names, rounds=5)

    def over_gas(contender, scene):
        return times(statistics.median(a["ms"] / b["ms"] for a, b in zip(contender.runs[scene], contender.runs["gas"])))

    rows = [[CLUTTER.get(scene, "Nothing"), number(quiet.median(scene)), over_gas(quiet, scene),
             over_gas(listening, scene), verdict(session, quiet, scene)] for scene in ["gas"] + names]
    session.note("Each sensor holds about three tenths of the balls. With every event heard, the plain gas hears them "
                 "too.")
    session.table("Large bodies in the gas",
                  ["In the gas", "ms a frame", "Over the plain gas", "With every event heard", "Holds"], rows)


def dense_gas(session):
    carom, scene = Contender("carom", "scenes"), "gas_dense"
    contenders = [carom] + session.box2d3()
    session.measure_scenes(contenders, [scene], rounds=3)
    rows = [[each.label, number(each.median(scene)), "" if each is carom else times(each.over(carom, scene)),
             number(each.median(scene, "worst_ms")), number(each.median(scene, "energy_drift")),
             number(each.median(scene, "worst_overlap")), verdict(session, each, scene)] for each in contenders]
    session.note("The worst step is by the wall clock. The change of energy is a share of that at the start.")
    session.table(f"A dense elastic gas of {number(carom.median(scene, 'bodies'))}",
                  ["Engine", "ms a frame", "Over carom", "Worst step, ms", "Change of energy", "Worst overlap", "Holds"],
                  rows)


def shot_gas(session):
    scene = "gas_shot"
    sizes = [Contender(f"{size}x", "scenes", {"size": size * session.choices.size}) for size in (1, 10)]
    session.measure(sizes, [f"scene/{scene}"], rounds=1, seed=session.choices.seed)
    rows = [[number(each.median(scene, "bodies")), number(each.median(scene)), number(each.median(scene, "worst_ms")),
             "" if each is sizes[0] else times(each.over(sizes[0], scene)), verdict(session, each, scene)]
            for each in sizes]
    session.note("The three steps after the shot. The worst step is by the wall clock.")
    session.table("One ball at speed 1,000,000 through the gas",
                  ["Balls", "ms a step", "Worst step, ms", "Growth", "Holds"], rows)


def extreme_impact(session):
    carom = Contender("carom", "scenes")
    session.measure_scenes([carom], ["impact", "pile"], rounds=5)
    worst, pile = carom.median("impact", "worst_ms"), carom.median("pile")
    session.table("A ball of 100 times the mass at speed 300, into a bouncy heap a tenth the size of the pile",
                  ["Worst step, ms", "A step of the pile, ms", "Ratio", "Holds"],
                  [[number(worst), number(pile), times(worst / pile), verdict(session, carom, "impact")]])


def beside_default(session, title, names, variants, rounds, **defaults):
    """Prints each variant's time, and how much longer it takes than carom's best build."""
    carom = Contender("carom", "scenes")
    session.measure_scenes([carom] + variants, names, rounds, **defaults)
    rows = []
    for scene in names:
        rows.append([scene, number(carom.median(scene))])
        for variant in variants:
            ratio = variant.over(carom, scene)
            change = percent(ratio - 1, signed=True) if ratio < 1.5 else times(ratio)
            holds = verdict(session, variant, scene)
            rows[-1].append(f"{number(variant.median(scene))} ({change})" + (f", {holds}" if "no:" in holds else ""))
    session.table(title, ["Scene", "ms a frame"] + [variant.label for variant in variants], rows)


def builds(session):
    """plain -O2, double, listening to every event, a Debug build, and games that link carom::compiled"""
    names = session.choice("scenes", STANDARD)
    variants = [Contender("Plain -O2", "scenes_plain"), Contender("double", "scenes_double"),
                Contender("Every event", "scenes", {"listen": 1})]
    beside_default(session, "Other builds", names, variants, rounds=3)
    beside_default(session, "A Debug build, on smaller scenes", names, [Contender("-O0 -g", "scenes_debug")],
                   rounds=1, size=0.05)
    linked = [Contender("Plain -O2", "scenes_compiled"), Contender("-O0 -g", "scenes_compiled_debug")]
    beside_default(session, "A game that links carom::compiled", names, linked, rounds=5)


def statics(session):
    """100,000 far-off static bodies, at rest and with one of them moved on every frame"""
    names = session.choice("scenes", ["gas", "pile", "plinko"])
    far = {"far_statics": max(1, round(100_000 * session.choices.size))}
    variants = [Contender(f"With {far['far_statics']:,} far statics", "scenes", far),
                Contender("And one moved each frame", "scenes", {**far, "move_static": 1})]
    beside_default(session, "Static bodies", names, variants, rounds=5)


def scale(session):
    """the time a body at 100 times the size, over the first quarter of each scene"""
    names = session.choice("scenes", STANDARD)
    small, large = Contender("1x", "scenes"), Contender("100x", "scenes")
    rows = []
    for scene in names:
        # A shared machine has slow spells, so the short runs are taken on both sides of the long one.
        session.measure_scenes([small], [scene], rounds=5, length=0.25)
        session.measure_scenes([large], [scene], rounds=1, length=0.25, size=100)
        session.measure_scenes([small], [scene], rounds=5, length=0.25)
        each = [1e6 * size.median(scene) / size.median(scene, "bodies") for size in (small, large)]
        rows.append([scene, number(large.median(scene, "bodies")), number(large.median(scene)), number(each[0]),
                     number(each[1]), times(each[1] / each[0])])
    columns = ["Scene", "Bodies at 100x", "ms a frame at 100x", "ns a body at 1x", "ns a body at 100x", "100x over 1x"]
    session.table("Scale", columns, rows)


def threads(session):
    """carom on one thread and on several, with Box2D 3 on as many"""
    count = session.choices.threads
    names = session.choice("scenes", STANDARD)
    rows = []
    for size, sized_names in ((1, names), (10, [name for name in names if name in ("pile", "crowd")])):
        if not sized_names:
            continue
        one, many = (Contender(f"carom on {n}", "threads", {"threads": n}) for n in (1, count))
        peers = [Contender(f"{peer.label} on {count}", peer.program, {"threads": count}, rounds=1)
                 for peer in session.box2d3()]
        session.measure_scenes([one, many] + peers, sized_names, rounds=5, size=size)
        for scene in sized_names:
            serial = many.median(scene, "serial_ms") / one.median(scene, "step_ms")
            rows.append([f"{scene} at {size}x", number(one.median(scene)), number(many.median(scene)),
                         times(one.over(many, scene)), times(one.over(many, scene, "step_ms")),
                         percent(min(serial, 1) if many.median(scene, "parallel_calls") > 0 else 1)])
            rows[-1] += [f"{number(peer.median(scene))} ({times(peer.median(scene) / many.median(scene))})"
                         for peer in peers]
    session.note("The serial share is the step's time outside the executor, over its time on one thread.")
    header = ["Scene", "ms on 1", f"ms on {count}", "Speed-up", "Of the step alone", "Serial share"]
    session.table("Threads", header + [f"Box2D 3 on {count}"] * (len(rows[0]) - len(header)), rows)


def stages(session):
    """where each scene's time goes"""
    names = session.choice("scenes", STANDARD + JOINTED)
    session.build.make(["profile"])
    table = {}
    for scene in names:
        say(f"Profiling {scene}")
        printed = execute([session.build.programs["profile"], scene, f"--size={session.choices.size}",
                           f"--seed={session.choices.seed}"], allowed=(0, 1))  # 1: it ran, and its quality fails
        for stage, time in re.findall(r"^  (.+?) +([\d.]+) us", printed, re.MULTILINE):
            table.setdefault(stage, {})[scene] = number(float(time))
    if not table:
        raise BenchError("the profile printed no stage")
    session.note("`game` is the scene's own work. The times include one reading of the clock for each stage.")
    session.table("Microseconds a frame, by stage", ["Stage"] + names,
                  [[stage] + [row.get(scene, "") for scene in names] for stage, row in table.items()])
