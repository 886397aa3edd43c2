"""Figures of the real files in DENDRANK_DATA, as Poppler and an XML parser read them."""

import os
import re
import shlex
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

DATA = Path(os.environ["DENDRANK_DATA"])
ROOT = Path(__file__).resolve().parent.parent
OF_MATRIX = "dendrogram,ordination,scree,silhouette,heatmap"
CASES = {
    "psychology/ekman_similarity_lower.csv --similarity --similarity-max 1": OF_MATRIX,
    "psychology/morse_asymmetric.csv --symmetrize mean": OF_MATRIX,
    "community/dune.csv --metric braycurtis": f"{OF_MATRIX},table",
    "distances/qiime2_unweighted_unifrac.tsv": OF_MATRIX,
    "tables/golub_expression.csv --metric correlation --transpose": f"{OF_MATRIX},table",
    "trees/actinopt_12k_treePL.tre": "dendrogram,ordination,scree,additive,tree",
}


def run(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, text=True, check=True, **options)
    return done.stdout, done.stderr


@pytest.mark.parametrize(("words", "figures"), CASES.items())
def test_the_pdf_has_the_svgs_text_in_an_embedded_font(tmp_path, words, figures):
    svg, pdf = tmp_path / "figure.svg", tmp_path / "figure.pdf"
    options = ["--k", 4, "--hulls", "--figure", figures, "-o", svg, "-o", pdf]
    _, notes = run("dendrank", "cluster", *words.split(), *options, cwd=DATA)
    assert not re.search("smallest text|No installed font", notes)

    text, complaints = run("pdftotext", "-raw", pdf, "-")
    assert not complaints
    expected = "".join(ElementTree.parse(svg).getroot().itertext())
    assert sorted("".join(text.split())) == sorted("".join(expected.split()))
    fonts = run("pdffonts", pdf)[0].splitlines()[2:]
    assert [re.search(r"\+LiberationSans .* yes yes yes", font) is not None for font in fonts] == [
        True
    ]


def test_the_png_and_the_pdf_look_alike(tmp_path):
    words = [ROOT / "examples/eurodist.csv", "--k", 3, "--hulls", "--size", "7x8in", "--dpi", 200]
    outputs = ["-o", tmp_path / "ours.png", "-o", tmp_path / "ours.pdf"]
    run("dendrank", "cluster", *words, "--figure", "dendrogram,ordination,heatmap", *outputs)
    run("pdftoppm", "-r", 200, "-png", "-singlefile", tmp_path / "ours.pdf", tmp_path / "theirs")
    # Averaging blocks of pixels hides how each renderer smooths edges.
    ours, theirs = (
        np.asarray(Image.open(tmp_path / f"{name}.png").convert("RGB").reduce(20), float)
        for name in ("ours", "theirs")
    )
    assert abs(ours - theirs).mean() < 2
    assert abs(ours - theirs).max() < 30


def test_the_manuals_commands_draw_its_pictures(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    manual = (ROOT / "docs/figures.md").read_text(encoding="utf-8").replace("\\\n", "")
    for command in re.findall(r"^dendrank .*", manual, re.MULTILINE):
        run(*shlex.split(command, comments=True), cwd=tmp_path)
    shown = set(re.findall(r"figures/([\w-]+\.png)", manual)) - {"report.png"}
    assert len(shown) > 5
    for name in shown:
        drawn, kept = (Image.open(folder / name) for folder in (tmp_path, ROOT / "docs/figures"))
        assert drawn.size == kept.size, name
