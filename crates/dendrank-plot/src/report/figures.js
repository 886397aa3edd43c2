// The figures that dendrank drew: recolouring them, and finding what lies under the pointer.

/** A figure whose marks say which places they stand for, with layers for what changes. */
class Figure {
  constructor(svg, hasOwnColors = false) {
    this.scene = $("g", svg);
    this.marks = [...svg.querySelectorAll("[data-places]")].map((element) => {
      const runs = element.dataset.places.split(" ").map((run) => run.split("-").map(Number));
      const paints = ["fill", "stroke"].filter(
        (paint) => element.parentNode.getAttribute(paint) === data.neutral,
      );
      return { element, runs, paints, first: runs[0][0], last: runs.at(-1).at(-1) };
    });
    this.hasOwnColors = hasOwnColors;
    this.cutLayer = add(this.scene, "g", { class: "cut", "font-size": 8 });
    this.layers = {
      found: add(this.scene, "g", { class: "found passing" }),
      pointed: add(this.scene, "g", { class: "pointed passing" }),
    };
    svg.addEventListener("pointermove", (event) => point(this.under(this.at(event)), event));
    svg.addEventListener("pointerleave", () => point(null));
  }

  region(name) {
    const element = $(`.${name}`, this.scene);
    const [x, y, width, height] = ["x", "y", "width", "height"].map((key) =>
      Number(element?.getAttribute(key)),
    );
    return element && { x, y, width, height };
  }

  at(event) {
    const toScene = this.scene.getScreenCTM().inverse();
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(toScene);
  }

  recolor() {
    this.cutLayer.replaceChildren();
    if (this.hasOwnColors) return;
    this.paint();
    this.explain();
  }

  paint() {
    for (const mark of this.marks) {
      const color = colorOfMark(mark);
      if (color === mark.color) continue;
      mark.color = color;
      for (const paint of mark.paints) mark.element.setAttribute(paint, color);
    }
  }

  /** Draws the clusters as a strip along the leaves, with the numbers that have room. */
  explain() {
    const { x, y, height } = this.region("clusters");
    const at = (place) => y + (height * place) / n;
    const strips = {};
    // Of clusters finer than a pixel, one in each pixel is all that can be seen.
    const pixels = new Set();
    const taken = [];
    for (const [rank, cluster] of cut.bySize.entries()) {
      const [from, to] = cut.runs[cluster - 1];
      const middle = at((from + to) / 2);
      const pixel = Math.round(middle / FINEST);
      if (pixels.has(pixel)) continue;
      pixels.add(pixel);
      const span = at(to) - at(from);
      const length = Math.max(span - Math.min(span / 5, 1.5), FINEST);
      (strips[colorOf(cluster)] ??= []).push(`M${x} ${middle - length / 2}h4v${length}h-4Z`);
      if (rank < MOST_MARKED && taken.every((other) => Math.abs(other - middle) > 7.2)) {
        taken.push(middle);
        add(this.cutLayer, "text", { x: x + 6.5, y: middle + 2.7 }, cluster);
      }
    }
    for (const [fill, parts] of Object.entries(strips))
      add(this.cutLayer, "path", { d: parts.join(""), fill });
  }

  highlight(layer, places) {
    this.layers[layer].replaceChildren();
    for (const place of places.slice(0, MOST_MARKED)) this.mark(this.layers[layer], place);
  }
}

/** The place that lies `offset` along a side of this length, if any does. */
function placeAt(offset, length) {
  const place = Math.floor((offset / length) * n);
  return place >= 0 && place < n ? place : null;
}

/** Marks a place's row of `area`. Among many rows, a search marks only the end, to keep the rest in view. */
function markRow(layer, place, { x, y, width, height }) {
  const thickness = Math.max(height / n, 1.5);
  const isShort = thickness < 4 && layer.classList.contains("found");
  const length = isShort ? 24 : width;
  const top = y + (height * (place + 0.5)) / n - thickness / 2;
  const row = add(layer, "rect", {
    x: x + width - length,
    y: top,
    width: length,
    height: thickness,
  });
  if (isShort) row.setAttribute("fill-opacity", 1);
}

class Dendrogram extends Figure {
  constructor(svg) {
    super(svg);
    [this.leaves, this.heights] = [this.region("leaves"), this.region("heights")];
    this.lineLayer = add(this.scene, "g");
    const { x, y, width, height } = this.heights;
    const grip = add(this.scene, "rect", {
      class: "grip passing",
      x: x - 4,
      y: y - 4,
      width: width + 8,
      height: height + 8,
    });
    const drag = (event) => {
      const [tips, root] = cuts.axis;
      const share = clamp((this.at(event).x - x) / width, 0, 1);
      cutAt(root * (1 - share) + tips * share, true);
    };
    grip.addEventListener("pointerdown", (event) => {
      grip.setPointerCapture(event.pointerId);
      figures.ordination?.startSketch();
      drag(event);
    });
    grip.addEventListener("lostpointercapture", () => figures.ordination?.endSketch());
    grip.addEventListener("pointermove", (event) => {
      if (!grip.hasPointerCapture(event.pointerId)) return;
      event.stopPropagation();
      point(null);
      drag(event);
    });
  }

  moveLine() {
    const [tips, root] = cuts.axis;
    this.lineLayer.replaceChildren();
    if (cut.line === null || tips === root) return;
    const { x, y, width, height } = this.heights;
    const at = x + width * clamp((cut.line - root) / (tips - root), 0, 1);
    add(this.lineLayer, "path", { class: "line", d: `M${at} ${y}v${height}`, ...DASHED });
    add(this.lineLayer, "path", { class: "knob passing", d: `M${at} ${y + 3}l-4 -6h8Z` });
  }

  under({ x, y }) {
    const place = placeAt(y - this.leaves.y, this.leaves.height);
    return place === null || x < this.leaves.x ? null : { places: [place] };
  }

  mark(layer, place) {
    markRow(layer, place, this.leaves);
  }
}

class Heatmap extends Figure {
  cells = this.region("cells");

  under({ x, y }) {
    const places = [
      placeAt(y - this.cells.y, this.cells.height),
      placeAt(x - this.cells.x, this.cells.width),
    ];
    if (places.includes(null)) return null;
    const value = data.values?.[Math.max(...places)][Math.min(...places)];
    return { places: [...new Set(places)], remark: value && `${data.quantity}: ${value}` };
  }

  mark(layer, place) {
    markRow(layer, place, this.cells);
  }
}

class Ordination extends Figure {
  constructor(svg, hasOwnColors) {
    super(svg, hasOwnColors);
    const isMarker = ({ element }) => element.parentNode.getAttribute("fill") !== "none";
    this.markers = this.marks.filter(isMarker).map((mark) => {
      const { x, y, width, height } = mark.element.getBBox();
      const places = mark.runs.flatMap(([from, to = from]) =>
        Array.from({ length: to - from + 1 }, (_, step) => from + step),
      );
      return { x: x + width / 2, y: y + height / 2, radius: width / 2, places, mark };
    });
    this.markerAt = new Array(n);
    for (const marker of this.markers)
      for (const place of marker.places) this.markerAt[place] = marker;
  }

  startSketch() {
    if (this.hasOwnColors || this.markers.length <= MOST_RESTYLED) return;
    this.sketch ??= new Sketch(this.scene, this.markers);
    this.paint();
  }

  endSketch() {
    if (!this.sketch) return;
    this.sketch.remove();
    this.sketch = null;
    this.paint();
  }

  paint() {
    if (this.sketch) this.sketch.draw();
    else super.paint();
  }

  explain() {
    const { x, y, height } = this.region("key");
    const rows = Math.floor(height / 10) - 2;
    add(this.cutLayer, "text", { x, y: y + 6.7 }, "Cluster");
    for (const [row, cluster] of leading(cut.bySize, rows).entries()) {
      const middle = y + 15 + 10 * row;
      add(this.cutLayer, "circle", { cx: x + 4, cy: middle, r: 3, fill: colorOf(cluster) });
      add(this.cutLayer, "text", { x: x + 12, y: middle + 2.4, "font-size": 7 }, cluster);
    }
    if (cut.runs.length > rows)
      add(this.cutLayer, "text", { x: x + 12, y: y + 16 + 10 * rows }, "…");
    const isNamed = this.markers.length <= MOST_NAMED;
    if (cut.runs.length > palette.length && cut.runs.length <= rows && !isNamed) this.number();
  }

  /** Once colours repeat, and no names tell the clusters apart, each cluster's number is written amid its markers. */
  number() {
    const halo = { stroke: "#ffffff", "stroke-width": 2.5, "paint-order": "stroke" };
    const group = add(this.cutLayer, "g", { "font-size": 10, "text-anchor": "middle", ...halo });
    cut.runs.forEach(([from, to], index) => {
      const markers = this.markerAt.slice(from, to);
      const mean = (side) => markers.reduce((sum, marker) => sum + marker[side], 0) / (to - from);
      add(group, "text", { x: mean("x"), y: mean("y") - 4 }, index + 1);
    });
  }

  under({ x, y }) {
    let [nearest, least] = [null, Infinity];
    for (const marker of this.markers) {
      const distance = Math.hypot(marker.x - x, marker.y - y);
      if (distance < least && distance < marker.radius + 5) [nearest, least] = [marker, distance];
    }
    return nearest;
  }

  mark(layer, place) {
    const { x, y, radius } = this.markerAt[place];
    if (layer.lastChild?.marker === this.markerAt[place]) return;
    add(layer, "circle", { cx: x, cy: y, r: radius + 2.5 }).marker = this.markerAt[place];
  }
}

class Silhouette extends Figure {
  constructor(svg) {
    super(svg);
    this.counts = this.region("counts");
    this.step = this.counts.width / Math.max(data.silhouettes.length - 1, 1);
    svg.addEventListener("click", (event) => {
      const index = Math.round((this.at(event).x - this.counts.x) / this.step) || 0;
      cutInto(2 + clamp(index, 0, data.silhouettes.length - 1));
    });
  }

  explain() {
    const index = cut.runs.length - 2;
    if (!(index in data.silhouettes)) return;
    const { x, y, height } = this.counts;
    add(this.cutLayer, "path", { d: `M${x + index * this.step} ${y}v${height}`, ...DASHED });
  }

  under() {
    return null;
  }

  mark() {}
}

const figures = { dendrogram: new Dendrogram($("#dendrogram svg")) };
if ($("#silhouette")) figures.silhouette = new Silhouette($("#silhouette svg"));
if ($("#heatmap")) figures.heatmap = new Heatmap($("#heatmap svg"));
const eachFigure = (action) => Object.values(figures).forEach(action);

function chooseOrdination() {
  const choices = ["#source", "#plane", "#coloring"].map((menu) => $(menu).selectedIndex);
  const template = $(`#view-${choices.join("-")}`);
  $("#ordination .figure").replaceChildren(template.content.cloneNode(true));
  figures.ordination = new Ordination($("#ordination svg"), "fixed" in template.dataset);
  figures.ordination.recolor();
  figures.ordination.highlight("found", found);
}
