"""Runs the check behind `scripts/lint layers` on small made-up trees, each with one kind of fault."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / ".ci" / "check_layers.py"

ROWS = ["`core/`, `vec.hpp`", "`step/`", "`world.hpp`"]
HEADERS = {
    "vec.hpp": "#include <cmath>\n// #include <carom/world.hpp>",
    "core/list.hpp": "#include <carom/vec.hpp>",
    "step/solver/solve.hpp": "#include <carom/core/list.hpp>",
    "world.hpp": "#include <carom/step/solver/solve.hpp>\n#include <carom/vec.hpp>",
}


class LayerCheck(unittest.TestCase):
    def expect(self, faults, changed=None, rows=ROWS):
        table = "".join(f"| {row} | `not_a_path` |\n" for row in rows)
        page = f"# Title\n\n## Layers\n\n| Where | Holds |\n|---|---|\n{table}\n## Next\n\n| `other/` | table |\n"
        files = {f"include/carom/{name}": text for name, text in {**HEADERS, **(changed or {})}.items()}
        with tempfile.TemporaryDirectory() as root:
            for name, text in {**files, "docs/architecture.md": page}.items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(text, encoding="utf-8")
            result = subprocess.run([sys.executable, "-S", CHECK, root], capture_output=True, text=True, check=False)
        self.assertEqual(result.stderr.splitlines(), faults)
        self.assertEqual(result.returncode, 1 if faults else 0)

    def test_includes_within_a_row_and_up_the_table_pass(self):
        self.expect([])

    def test_an_include_down_the_table_fails_however_it_is_written(self):
        lines = ["#include <carom/world.hpp>", '  #  include "carom/world.hpp"', '#include "../world.hpp"']
        self.expect(
            [f"include/carom/step/{number}.hpp: is in row 2, but includes world.hpp of row 3" for number in range(3)],
            {f"step/{number}.hpp": line for number, line in enumerate(lines)},
        )

    def test_a_header_in_no_row_fails(self):
        self.expect(["include/carom/steps.hpp: is in no row of the table in docs/architecture.md"], {"steps.hpp": ""})

    def test_a_header_in_two_rows_fails(self):
        self.expect(["include/carom/vec.hpp: is in both row 1 and row 4"], rows=[*ROWS, "`vec.hpp`"])

    def test_a_row_that_names_nothing_fails(self):
        self.expect(
            [
                "docs/architecture.md: gone/ in row 3 names no header",
                "docs/architecture.md: (the rest) in row 4 names no header",
            ],
            rows=[*ROWS[:2], "`world.hpp`, `gone/`", "the rest"],
        )

    def test_a_cycle_within_a_row_fails(self):
        cycle = "core/a.hpp -> core/b.hpp -> core/c.hpp -> core/a.hpp"
        self.expect(
            [f"include/carom/core/a.hpp: is in a cycle of includes: {cycle}"],
            {f"core/{name}.hpp": f"#include <carom/core/{other}.hpp>" for name, other in ["ab", "bc", "ca"]},
        )

    def test_an_empty_table_fails(self):
        self.expect(['docs/architecture.md: there is no table under "## Layers"'], rows=[])


if __name__ == "__main__":
    unittest.main()
