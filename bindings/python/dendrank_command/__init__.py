"""The `dendrank` command. It stands outside the package so that it starts without NumPy."""

import sys
from importlib import machinery, util


def main() -> int:
    package = util.find_spec("dendrank")
    folders = package.submodule_search_locations if package else None
    spec = machinery.PathFinder.find_spec("dendrank._native", folders)
    if spec is None or spec.loader is None:
        raise ImportError("dendrank's compiled part is missing. Install the package again.")
    native = util.module_from_spec(spec)
    spec.loader.exec_module(native)
    return int(native.run_command(["dendrank", *sys.argv[1:]]))
