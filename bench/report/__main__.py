"""Runs groups of benchmarks and reports them. scripts/bench starts it, once CMake has configured a build."""

import argparse
import json
import sys

import contact_groups
import joint_groups
import other_groups
import release_group
import scene_groups
from runner import BenchError, Build, say
from session import PEERS, Session, machine

GROUPS = {
    "scenes": scene_groups.scenes,
    "small": scene_groups.small,
    "cliffs": scene_groups.cliffs,
    "release": release_group.release,
    "contacts": contact_groups.contacts,
    "effort": contact_groups.effort,
    "joints": joint_groups.joints,
    "builds": scene_groups.builds,
    "statics": scene_groups.statics,
    "scale": scene_groups.scale,
    "threads": scene_groups.threads,
    "stages": scene_groups.stages,
    "micro": other_groups.micro,
    "queries": other_groups.queries,
    "memory": other_groups.memory,
    "compile": other_groups.compile_time,
}


def names_from(known, **shorthands):
    """A parser for a comma-separated list."""
    shorthands["all"] = list(known)

    def parse(text):
        names = [name for word in text.split(",") for name in shorthands.get(word, [word])]
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join([*known, *shorthands])}")
        return list(dict.fromkeys(names))

    return parse


def between(kind, least, most):
    def parse(text):
        if not least <= kind(text) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not from {least} to {most}")
        return kind(text)

    parse.__name__ = kind.__name__  # argparse names it when the text is no number
    return parse


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="scripts/bench", formatter_class=argparse.RawDescriptionHelpFormatter,
        description="Runs carom's benchmarks. To compare with Box2D 3, put an installed one on CMAKE_PREFIX_PATH.",
        epilog="groups:\n" + "\n".join(f"  {name:9}{group.__doc__}" for name, group in GROUPS.items()))
    add = parser.add_argument
    add("groups", nargs="*", type=names_from(GROUPS), metavar="GROUP", help="what to run, or all (default: scenes)")
    add("--scenes", type=names_from(scene_groups.ALL_SCENES), metavar="A,B", help=", ".join(scene_groups.ALL_SCENES))
    add("--peers", type=names_from(PEERS, none=[]), metavar="A,B", help=", ".join(PEERS) + ", all or none")
    add("--size", type=between(float, 0.001, 100), default=1, metavar="X", help="times the bodies (default: 1)")
    add("--seed", type=between(int, 0, 10**9), default=1, metavar="N", help="(default: 1)")
    add("--rounds", type=between(int, 1, 1000), metavar="N", help="runs of each engine (default: 5 for scenes)")
    add("--length", type=between(float, 0.001, 1), metavar="X",
        help="the share of each scene's frames to run; quality is judged only at 1")
    add("--threads", type=between(int, 2, 32), default=2, metavar="N", help="for the threads group (default: 2)")
    add("--clock", choices=["wall", "cpu"], default="wall", help="cpu is steadier on a busy machine, for one thread")
    add("--build", required=True, help=argparse.SUPPRESS)
    add("--jobs", type=int, default=1, help=argparse.SUPPRESS)
    choices = parser.parse_intermixed_args()
    choices.groups = [name for names in choices.groups for name in names] or ["scenes"]
    if "scale" in choices.groups and choices.size > 1:
        parser.error("scale runs at 100 times --size, which can be at most 1 for it")
    if "threads" in choices.groups and choices.clock == "cpu":
        parser.error("threads needs --clock wall")
    return choices


def main():
    choices = parse_arguments()
    build = Build(choices.build, choices.jobs)
    folder = build.folder / "results"
    folder.mkdir(exist_ok=True)
    setting = f"{machine()}; {build.compiler['name']} {' '.join(build.compiler['flags'].split())}"
    print(f"{setting}\n", flush=True)

    failures = []
    for name in choices.groups:
        session = Session(build, choices, folder)
        try:
            GROUPS[name](session)
        except BenchError as error:
            session.failures.append(str(error))
        failures += [f"{name}: {failure}" for failure in session.failures]
        if session.lines:
            (folder / f"{name}.md").write_text("\n".join([setting, "", *session.lines]))
            (folder / f"{name}.json").write_text(json.dumps({"setting": setting, "contenders": session.records}))
            say(f"Saved the table as {folder / name}.md, and every run beside it as JSON")
    if failures:
        raise BenchError("\nerror: ".join(failures))


if __name__ == "__main__":
    try:
        main()
    except BenchError as failure:
        sys.exit(f"error: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
