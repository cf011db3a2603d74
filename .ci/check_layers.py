"""Checks the includes of the library's headers against the table under "## Layers" in docs/architecture.md.

Its one argument is the root of the source tree. It prints each fault, and fails if there is any.
"""

import graphlib
import posixpath
import re
import sys
from pathlib import Path

TABLE = "docs/architecture.md"


def read_rows(root):
    """Returns the first cell of each row of the table, from the top."""
    section = (root / TABLE).read_text(encoding="utf-8").partition("\n## Layers\n")[2].partition("\n## ")[0]
    return [line.split("|")[1].strip() for line in section.splitlines() if line.startswith("|")][2:]


def read_includes(library):
    """Returns, for each header, the headers of the library that it includes. Paths start at include/carom/."""
    headers = sorted(path.relative_to(library).as_posix() for path in library.rglob("*.hpp"))
    includes = {}
    for header in headers:
        text = (library / header).read_text(encoding="utf-8")
        names = re.findall(r'^\s*#\s*include\s*[<"]carom/([^>"]+)', text, re.MULTILINE)
        for relative in re.findall(r'^\s*#\s*include\s*"([^"]+)', text, re.MULTILINE):
            names.append(posixpath.join(posixpath.dirname(header), relative))
        includes[header] = [name for name in map(posixpath.normpath, names) if name in headers]
    return includes


def find_faults(rows, includes):
    """Yields a message for each fault."""
    if not rows:
        yield f'{TABLE}: there is no table under "## Layers"'
        return

    row_of = {}
    for row, cell in enumerate(rows, start=1):
        # A cell with no path in backticks is reported as it stands.
        for path in re.findall("`([^`]+)`", cell) or [f"({cell})"]:
            named = [each for each in includes if each == path or (path.endswith("/") and each.startswith(path))]
            if not named:
                yield f"{TABLE}: {path} in row {row} names no header"
            for header in named:
                if row_of.setdefault(header, row) != row:
                    yield f"include/carom/{header}: is in both row {row_of[header]} and row {row}"

    for header, included in includes.items():
        if header not in row_of:
            yield f"include/carom/{header}: is in no row of the table in {TABLE}"
            continue
        for other in included:
            if row_of.get(other, 0) > row_of[header]:
                yield f"include/carom/{header}: is in row {row_of[header]}, but includes {other} of row {row_of[other]}"

    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as error:
        cycle = error.args[1][::-1]
        yield f"include/carom/{cycle[0]}: is in a cycle of includes: {' -> '.join(cycle)}"


if __name__ == "__main__":
    tree = Path(sys.argv[1])
    sys.exit("\n".join(find_faults(read_rows(tree), read_includes(tree / "include" / "carom"))) or 0)
