"""Joins carom's public headers into one file. Usage: python3 packaging/single_header.py OUTPUT"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = ROOT / "include"

OWN_INCLUDE = re.compile(r"\s*#\s*include\s*<(carom/[^>]+)>")
CONDITIONAL = re.compile(r"\s*#\s*(if|elif|else|endif)")


class Joiner:
    """Replaces each #include of one of carom's headers with its text, where the preprocessor would read it.

    A header that is pasted inside an #if is absent when the condition is false. So it is pasted again for an #include
    outside that condition, and a guard keeps the compiler from reading it twice. Two conditions count as the same if
    their text is.
    """

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._open_conditions: list[str] = []
        self._pasted_under: dict[str, list[set[str]]] = {}

    def include(self, name: str) -> None:
        conditions = set(self._open_conditions)
        earlier = self._pasted_under.setdefault(name, [])
        if any(needed <= conditions for needed in earlier):
            return
        is_guarded = bool(conditions or earlier)
        earlier.append(conditions)

        self.lines.append(f"// ---- {name}")
        if is_guarded:
            guard = "CAROM_INCLUDED_" + re.sub(r"\W", "_", name.removeprefix("carom/")).upper()
            self.lines += [f"#ifndef {guard}", f"#define {guard}"]
        self._paste(name)
        if is_guarded:
            self.lines.append("#endif")
        self.lines.append(f"// ---- end of {name}")

    def _paste(self, name: str) -> None:
        for line in (INCLUDE / name).read_text(encoding="utf-8").splitlines():
            if include := OWN_INCLUDE.match(line):
                self.include(include[1])
            elif line != "#pragma once":
                self._follow_conditions(line)
                self.lines.append(line)

    def _follow_conditions(self, line: str) -> None:
        directive = CONDITIONAL.match(line)
        if not directive:
            return
        if directive[1] == "if":
            self._open_conditions.append(line)
        elif directive[1] == "endif":
            self._open_conditions.pop()
        else:  # a later branch is a condition of its own, which depends on those before it
            self._open_conditions[-1] += "\n" + line


def read_version() -> str:
    header = (INCLUDE / "carom" / "version.hpp").read_text(encoding="utf-8")
    return "{MAJOR}.{MINOR}.{PATCH}".format(**dict(re.findall(r"#define CAROM_VERSION_(\w+) +(\d+)", header)))


def make_preamble() -> list[str]:
    comment = [
        f"carom {read_version()}: 2D physics for circles and lines, as one header. It needs C++20.",
        "",
        "scripts/single-header made this file from carom's headers: edit those, not this. It holds all of them but",
        "the executors for OpenMP and oneTBB, which need those libraries.",
        "",
        *(ROOT / "LICENSE").read_text(encoding="utf-8").splitlines(),
    ]
    return [f"// {line}".rstrip() for line in comment] + ["#pragma once", ""]


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    joiner = Joiner()
    for header in sorted((INCLUDE / "carom").glob("*.hpp")):
        joiner.include(f"carom/{header.name}")

    output = Path(sys.argv[1])
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes("\n".join([*make_preamble(), *joiner.lines, ""]).encode("utf-8"))
    except OSError as error:
        sys.exit(f"error: cannot write {output}: {error.strerror}")


if __name__ == "__main__":
    main()
