"""Prints how often 95% intervals hold the true value, in percent with Monte Carlo errors."""

# This folder has no __init__.py, so that it can never shadow the `coverage` package.

import argparse
import warnings

import cumetrics as cm
from studies import STUDIES, Effort


def main() -> None:
    listing = "\n".join(f"  {name:14}{study.__doc__}" for name, study in STUDIES.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=f"studies:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("studies", nargs="*", metavar="STUDY", help="left out, every study")
    parser.add_argument("--data-sets", type=int, default=1000, help="for each cell")
    parser.add_argument("--replicates", type=int, default=1000)
    parser.add_argument(
        "--fewer-replicates",
        type=int,
        default=400,
        help="at 100,000 rows, and for bands and classes",
    )
    parser.add_argument("--threads", type=int, help="left out, every core")
    options = parser.parse_args()
    if unknown := [name for name in options.studies if name not in STUDIES]:
        parser.error(f"there is no study {unknown[0]!r}; choose from {', '.join(STUDIES)}")

    warnings.simplefilter("ignore", cm.UndefinedMetricWarning)
    effort = Effort(
        options.data_sets, options.replicates, options.fewer_replicates, options.threads
    )
    for name in options.studies or STUDIES:
        print(f"\n{name}: {STUDIES[name].__doc__}\n")
        for index, cells in enumerate(STUDIES[name](effort)):
            print(f"| {' | '.join(cells)} |", flush=True)
            if index == 0:
                print("|---" * len(cells) + "|")


if __name__ == "__main__":
    main()
