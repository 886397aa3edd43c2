"""Times dendrank beside its peers, checks the results, and prints a table."""

import argparse
import re
import time
from functools import partial
from itertools import chain, groupby
from pathlib import Path

import everyday_cases
import figure_cases
import file_cases
import linkage_cases
import ordination_cases
import r_cases
import table_cases
import trust_cases
from measure import Contest, median_times, with_peak_memory


def show(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1e3:.3g} ms"


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def run(names: list[str], contests: list[Contest]) -> None:
    """Runs contests that share a peer, taking turns with it. The first calls are the warm-up."""
    peer = contests[0].peer
    expected = peer() if peer else None
    rows = []
    for name, contest in zip(names, contests, strict=True):
        start = time.perf_counter()
        result, peak = with_peak_memory(partial(contest.ours, None))
        first_time = time.perf_counter() - start
        contest.check(result, expected)
        rows.append((name, "" if peak is None or contest.is_command else f"{peak / 1e6:.0f} MB"))
    if contests[0].is_long:
        return print_row([rows[0][0], show(first_time), "", "", "", rows[0][1]])
    calls = [partial(contest.ours, None) for contest in contests]
    times = median_times([*calls, peer] if peer else calls)
    alone = [median_times([partial(contest.ours, 1)], least_rounds=1)[0] for contest in contests]
    for (name, peak_text), ours, one_thread in zip(rows, times, alone, strict=False):
        each = [show(time / contests[0].repeats) for time in (ours, times[-1], one_thread)]
        against = [each[1], f"{times[-1] / ours:.1f}×"] if peer else ["", ""]
        print_row([name, each[0], *against, each[2], peak_text])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for case names")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tree", type=Path, action="append", default=[], help="a real dated tree")
    args = parser.parse_args()

    cases = chain(
        linkage_cases.cases(args.seed),
        table_cases.cases(args.seed),
        ordination_cases.cases(args.seed, args.tree),
        file_cases.cases(args.seed),
        trust_cases.cases(args.seed),
        figure_cases.cases(args.seed),
        everyday_cases.cases(args.seed),
        r_cases.cases(args.seed),
    )
    chosen = [(name, make) for name, make in cases if re.search(args.filter, name)]
    print(
        "| Case | dendrank | Peer | Ratio | One thread | Peak memory |\n|---|--:|--:|--:|--:|--:|"
    )
    # Linkage cases that differ only in their last word, the method, share an input and a peer.
    for _, group in groupby(chosen, lambda case: re.sub(r"^(linkage .*) \S+$", r"\1", case[0])):
        names, makers = zip(*group, strict=True)
        run(list(names), [make() for make in makers])


if __name__ == "__main__":
    main()
