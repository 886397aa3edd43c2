"""The report in headless Chromium, against what the command itself says."""

import csv
import json
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
DUNE = [EXAMPLES / "dune.csv", "--metric", "braycurtis"]
CITIES = [EXAMPLES / "eurodist.csv"]
AWKWARD = [
    "</script><b>",
    "<img src=x onerror=alert(1)>",
    "<!--<script>",
    "=1+1",
    'a "b", c',
    "&amp;",
    "Ωж 日本",
    "{data} ${n}",
]
# Each marker's colour, and each stem's that leads to one leaf, by label.
COLORS = """([section, paint]) => {
    const { labels } = JSON.parse(document.querySelector("#data").textContent);
    const marks = [...document.querySelectorAll(`${section} [data-places]`)];
    const lone = marks.filter((mark) => /^\\d+$/.test(mark.dataset.places));
    const color = (mark) => getComputedStyle(mark)[paint];
    return Object.fromEntries(lone.map((mark) => [labels[mark.dataset.places], color(mark)]));
}"""


def dendrank(*words):
    done = subprocess.run(["dendrank", *map(str, words)], capture_output=True, check=True)
    return done.stdout


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def report(browser, tmp_path):
    """Opens a report offline, and fails on any error, dialog or request that it makes."""
    context = browser.new_context(offline=True, viewport={"width": 1400, "height": 1000})
    faults = []

    def note_request(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            faults.append(request.url)

    def show(*words):
        path = tmp_path / "report.html"
        dendrank("report", *words, "-o", path)
        page = context.new_page()
        for event in ("pageerror", "console", "dialog"):
            page.on(event, lambda fault: faults.append(str(fault)))
        page.on("request", note_request)
        page.goto(path.as_uri())
        return page

    yield show
    context.close()
    assert not faults


def download(page, selector):
    with page.expect_download() as started:
        page.click(selector)
    return started.value.path().read_bytes()


def assert_same_clusters(page, folder, *words):
    dendrank("cluster", *words, "-o", folder / "clusters.csv")
    assert download(page, "#save-clusters") == (folder / "clusters.csv").read_bytes()


def point_in(page, selector, across, down):
    page.locator(selector).scroll_into_view_if_needed()
    box = page.locator(selector).bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def drag_cut(page, across):
    line = page.locator("#dendrogram .line").bounding_box()
    page.mouse.move(line["x"], line["y"] + 20)
    page.mouse.down()
    page.mouse.move(*point_in(page, "#dendrogram .heights", across, 0.1), steps=4)
    page.mouse.up()


def test_it_says_what_was_read_and_what_to_beware_of(report):
    page = report(*DUNE, "--method", "genie:0.1", "--title", "Meadows")
    expect(page).to_have_title("Meadows")
    for part in ("dune.csv, a table of 20 rows", "braycurtis", "genie:0.1"):
        expect(page.locator("dl")).to_contain_text(part)
    for part in ("reversal", "not Euclidean"):
        expect(page.locator("#caveats")).to_contain_text(part)
    assert str(EXAMPLES) not in page.content()
    folded = report(*CITIES, "--symmetrize", "max")
    expect(folded.locator("dl")).to_contain_text("symmetrized by max")
    tied = report(EXAMPLES / "dune.csv", "--metric", "jaccard")
    expect(tied.locator("#caveats")).to_contain_text("Tied merges")


def test_colours_follow_a_dragged_cut_in_every_figure(report):
    page = report(*CITIES, "--k", 2)
    drag_cut(page, 0.62)
    cut = json.loads(
        dendrank("cluster", *CITIES, "--height", page.input_value("#height"), "--json")
    )
    assert int(page.input_value("#count")) == max(cut["clusters"]) > 2
    colors = page.evaluate(COLORS, ["#dendrogram", "stroke"])
    assert page.evaluate(COLORS, ["#heatmap", "stroke"]) == colors
    assert page.evaluate(COLORS, ["#ordination", "fill"]) == colors
    pairs = {(k, colors[label]) for label, k in zip(cut["labels"], cut["clusters"], strict=True)}
    assert len(pairs) == len(set(colors.values())) == max(cut["clusters"])


@pytest.mark.parametrize(
    "options",
    [[], ["--method", "genie:0.1"], ["--optimal-order"], ["--chronological"], ["--ties", "merge"]],
    ids=" ".join,
)
def test_downloaded_clusters_are_the_commands(report, tmp_path, options):
    words = [EXAMPLES / "dune.csv", "--metric", "jaccard", *options]
    page = report(*words)
    for k in (1, 5, 20):
        page.fill("#count", str(k))
        assert_same_clusters(page, tmp_path, *words, "--k", k)
    for height in (0.5, 0.62):
        page.fill("#height", str(height))
        assert_same_clusters(page, tmp_path, *words, "--height", height)


@pytest.mark.parametrize("top", [[], ["--similarity-max", 1]])
def test_similarities_are_cut_in_their_own_units(report, tmp_path, top):
    path = tmp_path / "alike.csv"
    path.write_text(",a,b,c,d\na,,,,\nb,0.9,,,\nc,0.2,0.3,,\nd,0.1,0.2,0.7,\n")
    words = [path, "--similarity", *top]
    page = report(*words, "--height", 0.7)
    assert_same_clusters(page, tmp_path, *words, "--height", 0.7)
    drag_cut(page, 0.99)
    expect(page.locator("#count")).to_have_value("4")
    expect(page.locator("#ordination")).to_have_count(1 if top else 0)


def test_hovering_gives_names_and_marks_them_elsewhere(report):
    page = report(*CITIES, "--k", 3)
    page.mouse.move(*point_in(page, "#dendrogram .leaves", 0.9, 0.02))
    expect(page.locator("#tip")).to_have_text("Athens (cluster 1)")
    page.mouse.move(*point_in(page, "#ordination .pointed circle", 0.5, 0.5))
    expect(page.locator("#tip")).to_have_text("Athens (cluster 1)")
    page.mouse.move(*point_in(page, "#heatmap .cells", 0.07, 0.02))
    expect(page.locator("#tip")).to_have_text(
        "Athens (cluster 1) Rome (cluster 1) Dissimilarity: 817"
    )


def test_a_search_and_the_cut_outlast_a_change_of_axes(report):
    page = report(*CITIES, "--k", 4)
    page.fill("#search", "BURG")
    expect(page.locator("#matches")).to_contain_text("Found 1: Hamburg")
    colors = page.evaluate(COLORS, ["#ordination", "fill"])
    page.select_option("#plane", "1 and 3")
    expect(page.locator("#ordination svg")).to_contain_text("PCo 3")
    expect(page.locator(".found > *")).to_have_count(3)
    assert page.evaluate(COLORS, ["#ordination", "fill"]).items() <= colors.items()
    page.select_option("#source", "the dendrogram")
    expect(page.locator("#ordination svg")).to_contain_text("Athens, Rome")


def test_metadata_colours_do_not_follow_the_cut(report, tmp_path):
    path = tmp_path / "sites.csv"
    path.write_text("site,<b>use\n" + "".join(f"{n},<b>{n % 3}\n" for n in range(1, 21)))
    page = report(*DUNE, "--metadata", path)
    colors = page.evaluate(COLORS, ["#ordination", "fill"])
    page.fill("#count", "5")
    assert page.evaluate(COLORS, ["#ordination", "fill"]) == colors
    page.select_option("#coloring", "cluster")
    assert len(set(page.evaluate(COLORS, ["#ordination", "fill"]).values())) == 5
    expect(page.locator("b")).to_have_count(0)


def test_each_figure_downloads_as_it_is_shown(report):
    page = report(*CITIES, "--k", 2)
    page.fill("#count", "3")
    page.fill("#search", "Rome")
    for section in ("dendrogram", "ordination", "heatmap", "scree", "silhouette"):
        svg = download(page, f"#{section} [data-save=svg]")
        assert ElementTree.fromstring(svg).tag == "{http://www.w3.org/2000/svg}svg"
        assert (b"#009e73" in svg) == (section in ("dendrogram", "ordination", "heatmap"))
        assert b"found" not in svg
    assert download(page, "#heatmap [data-save=png]").startswith(b"\x89PNG")


def test_labels_stay_text(report, tmp_path):
    path = tmp_path / "<b>.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = [[label, row**2, row % 3] for row, label in enumerate(AWKWARD)]
        csv.writer(file).writerows([["name", "x", "y"], *rows])
    words = [path, "--metric", "euclidean", "--k", 3]
    page = report(*words, "--title", "</title><b>")
    assert set(page.locator("#dendrogram text").all_text_contents()) >= set(AWKWARD)
    page.fill("#search", "</script>")
    expect(page.locator("#matches")).to_contain_text("Found 1: </script><b>")
    page.mouse.move(*point_in(page, "#dendrogram .found rect", 0.9, 0.5))
    expect(page.locator("#tip")).to_contain_text("</script><b>")
    expect(page.locator("b, img")).to_have_count(0)
    assert_same_clusters(page, tmp_path, *words)
    saved = ElementTree.fromstring(download(page, "#dendrogram [data-save=svg]"))
    assert set(saved.itertext()) >= set(AWKWARD)


@pytest.mark.parametrize("matrix", [",a\na,0\n", ",a,b\na,0,2\nb,2,0\n"])
def test_one_or_two_objects(report, tmp_path, matrix):
    path = tmp_path / "matrix.csv"
    path.write_text(matrix)
    page = report(path)
    page.mouse.click(*point_in(page, "#dendrogram .heights", 0.5, 0.5))
    assert_same_clusters(page, tmp_path, path, "--k", matrix.count("\n") - 1)


def test_five_thousand_objects_stay_under_ten_megabytes(report, tmp_path):
    # Noise is the worst case: no two points coincide, and the heat map does not compress.
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).random((5000, 20)))
    words = [tmp_path / "noise.npy", "--metric", "euclidean", "--method", "ward"]
    page = report(*words)
    assert (tmp_path / "report.html").stat().st_size < 10e6
    drag_cut(page, 0.7)
    assert_same_clusters(page, tmp_path, *words, "--height", page.input_value("#height"))


def test_a_canvas_stands_in_for_many_markers_only_under_a_drag(report, tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).random((1500, 2)))
    page = report(tmp_path / "noise.npy", "--metric", "euclidean", "--method", "ward", "--k", 2)
    canvas, marker = page.locator("canvas"), page.locator("#ordination [data-places]").first
    page.mouse.move(*point_in(page, "#dendrogram .heights", 0.6, 0.1))
    page.mouse.down()
    expect(marker).to_be_hidden()
    assert canvas.bounding_box() == pytest.approx(
        page.locator("#ordination svg").bounding_box(), abs=1
    )
    page.mouse.up()
    expect(canvas).to_have_count(0)
    expect(marker).to_be_visible()
    colors = set(page.evaluate(COLORS, ["#ordination", "fill"]).values())
    assert len(colors) == int(page.input_value("#count")) > 2


@pytest.mark.parametrize("options", [[], ["--optimal-order"]], ids=" ".join)
def test_many_clusters_have_the_colours_of_the_figures(report, tmp_path, options):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).random((70, 2)))
    words = [tmp_path / "noise.npy", "--metric", "euclidean", "--k", 33, *options]
    dendrank("cluster", *words, "-o", tmp_path / "figure.svg")
    # The strip along the leaves is all that is filled and not outlined.
    groups = ElementTree.parse(tmp_path / "figure.svg").findall(".//{*}g[@fill]")
    strip = [
        (float(path.get("d").split()[1].split("L")[0]), group.get("fill"))
        for group in groups
        if "stroke" not in group.attrib
        for path in group
    ]
    page = report(*words)
    shown = page.evaluate("[...new Set(cut.clusterAt)].map(colorOf)")
    assert shown == [color for _, color in sorted(strip)]
