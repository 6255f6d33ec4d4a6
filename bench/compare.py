"""Times cumetrics beside other libraries, checks that the answers agree, and prints a table."""

import argparse
import sys

from cases import CASES
from harness import table
from harness.scale import Scale


def main() -> int:
    listing = "\n".join(f"  {name:20}{case.__doc__}" for name, case in CASES.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"cases:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("cases", nargs="*", metavar="CASE", help="left out, every case")
    parser.add_argument(
        "--scale",
        type=float,
        default=1.0,
        help="multiplies the rows and the time spent repeating; targets apply only at 1",
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.cases if name not in CASES]:
        parser.error(f"there is no case {unknown[0]!r}; choose from {', '.join(CASES)}")

    scale = Scale(arguments.scale)
    print(table.heading())
    agreed = True
    for name in arguments.cases or CASES:
        for row in CASES[name](scale):
            print(table.line(row, with_target=scale.factor == 1), flush=True)
            agreed &= row.agrees is not False
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
