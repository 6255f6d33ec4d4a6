"""`python -m cumetrics`."""

import sys

from cumetrics.cli import main

if __name__ == "__main__":
    sys.exit(main())
