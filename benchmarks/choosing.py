"""How well each linkage recovers known groups, on clean and on spoilt dissimilarities.

Prints the tables of docs/choosing.md. The folder has NAME.data and NAME.labels0 for each set,
as in Gagolewski's benchmark suite for clustering algorithms.
"""

import argparse
from collections.abc import Callable
from pathlib import Path

import dendrank
import numpy as np
import pandas as pd
from shapes import Matrix

WILD_SHARE = 0.02
Spoil = Callable[[Matrix, np.random.Generator], Matrix]


def wild(low: float, high: float) -> Spoil:
    """Replaces a few entries by uniform values between these multiples of the largest."""

    def spoil(y: Matrix, rng: np.random.Generator) -> Matrix:
        values = rng.uniform(low, high, len(y)) * y.max()
        return np.where(rng.random(len(y)) < WILD_SHARE, values, y)

    return spoil


CONDITIONS: dict[str, Spoil] = {
    "clean": lambda y, _: y,
    "cubed": lambda y, _: y**3,
    "cube root": lambda y, _: np.cbrt(y),
    "wild, far": wild(1, 10),
    "wild, anywhere": wild(0, 1),
}


def measure(path: Path, seed: int) -> pd.DataFrame:
    y = dendrank.pdist(np.loadtxt(path))
    # Label 0 is noise, which is clustered and not scored.
    groups = [label or None for label in np.loadtxt(path.with_suffix(".labels0"), int)]
    tables = {
        name: dendrank.compare(spoil(y, np.random.default_rng(seed)), groups=groups).to_pandas()
        for name, spoil in CONDITIONS.items()
    }
    return pd.concat(tables, names=["condition"]).assign(true_k=len(set(groups) - {None}))


def show(title: str, table: pd.DataFrame) -> None:
    print(f"\n| {title} | {' | '.join(table.columns)} |\n|---|{'--:|' * len(table.columns)}")
    for name, *values in table.itertuples():
        cells = (f"{value:.2f}" if isinstance(value, float) else str(value) for value in values)
        print(f"| {name} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    paths = sorted(args.folder.glob("*.data"))
    if not paths:
        parser.error(f"{args.folder} has no .data files")
    results = pd.concat({path.stem: measure(path, args.seed) for path in paths}, names=["set"])

    scores = results.adjusted_rand.unstack("condition", sort=False)
    show(f"Mean of {len(paths)} sets", scores.groupby("method", sort=False).mean())

    by_method = scores["clean"].unstack("method", sort=False)
    leads = -by_method[["average", "ward", "genie:0.3"]].sub(by_method["minimedian"], axis=0)
    wins = {
        "better": (leads > 0.05).sum(),
        "within 0.05": (leads.abs() <= 0.05).sum(),
        "worse": (leads < -0.05).sum(),
    }
    show("minimedian against", pd.DataFrame(wins))

    clean = results.xs("clean", level="condition")
    picks = {
        name: clean.adjusted_rand[clean[name].groupby("set").idxmax()].mean()
        for name in ("pearson", "gamma", "silhouette", "balance", "adjusted_rand")
    }
    show("The linkage with the highest", pd.Series(picks).to_frame("mean"))
    found = (clean.best_k == clean.true_k).groupby("method", sort=False).sum()
    show("Best silhouette at the true k", found.to_frame("sets"))
    show("Set", by_method[["quantile:0.01", "minimedian", "average", "ward", "genie:0.3"]])


if __name__ == "__main__":
    main()
