"""`python -m dendrank` is the `dendrank` command."""

import sys

from ._native import run_command

if __name__ == "__main__":
    sys.exit(run_command(["dendrank", *sys.argv[1:]]))
