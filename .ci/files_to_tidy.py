"""Lists the files for clang-tidy, and cuts the given compile_commands.json down to one command for each."""

import json
import sys
from pathlib import Path

database = Path(sys.argv[1])
tests = Path(__file__).resolve().parent.parent / "tests"

commands = {}
for command in json.loads(database.read_text()):
    # The manual's fragments leave things unused on purpose.
    if not Path(command["file"]).is_relative_to(database.parent / "tests" / "docs"):
        commands.setdefault(Path(command["file"]).resolve(), command)
database.write_text(json.dumps(list(commands.values())))

# Scripts build these, not CMake. clang-tidy borrows the flags of a file nearby.
by_script = [path for path in sorted(tests.rglob("*.cpp")) if path not in commands and not path.stem.endswith("_test")]

# The merged test files take longest, so they start first.
for path in sorted([*commands, *by_script], key=lambda path: path.parent.name != "Unity"):
    print(path)
