// What the reader can do: cut, point, search and download.

// The cut

function cutInto(k) {
  $("#height").value = cuts.lines[k - 1] === null ? "" : short(cuts.lines[k - 1]);
  show(cuts.byCount.slice(0, k - 1), cuts.lines[k - 1]);
}

/** A dragged cut is rounded, so that the value shown is the one that was used. */
function cutAt(value, isDragged = false) {
  if (isDragged) {
    const span = Math.abs(cuts.axis[1] - cuts.axis[0]);
    const digits = 4 + Math.ceil(Math.log10(Math.abs(value) / span));
    value = Number(value.toPrecision(clamp(digits || 4, 1, 17)));
    $("#height").value = value;
  }
  const made = cuts.heights.findIndex((height) => height <= cuts.zero + cuts.sign * value);
  show(cuts.byHeight.slice(0, made < 0 ? n - 1 : made), value);
}

/** Shows the clusters that start at the first place and at each of `starts`. */
function show(starts, line) {
  cut.line = line;
  figures.dendrogram.moveLine();
  if ($("#count").valueAsNumber !== starts.length + 1) $("#count").value = starts.length + 1;
  // Most steps of a drag cross no merge.
  if (starts.length + 1 !== cut.runs.length || !starts.every(startsCluster)) regroup(starts);
  describeCut();
}

function regroup(starts) {
  const edges = Uint32Array.from([0, n, ...starts]).sort();
  const runs = Array.from(edges.subarray(1), (end, index) => [edges[index], end]);
  cut.runs = [...runs].sort(([a], [b]) => cuts.ranks[a] - cuts.ranks[b]);
  cut.runs.forEach(([from, to], index) => cut.clusterAt.fill(index + 1, from, to));
  paintClusters(runs.map(([from]) => cut.clusterAt[from]));
  eachFigure((figure) => figure.recolor());
  listMatches();
}

/** The rule of the figures' `Palette`, for the clusters in the order in which they are drawn. */
function paintClusters(drawn) {
  cut.bySize = [...drawn].sort((a, b) => sizeOf(b) - sizeOf(a));
  cut.colors = palette;
  if (drawn.length <= palette.length) return;
  cut.colors = drawn.map(() => data.alone);
  const groups = drawn.filter((cluster) => sizeOf(cluster) > 1);
  const places = new Map(groups.map((cluster, place) => [cluster, place]));
  const uses = new Map(palette.map((color) => [color, 0]));
  for (const cluster of cut.bySize.slice(0, groups.length)) {
    const beside = [-1, 1].map((step) => colorOf(groups[places.get(cluster) + step]));
    const free = palette.filter((color) => !beside.includes(color));
    const color = free.reduce((best, next) => (uses.get(next) < uses.get(best) ? next : best));
    uses.set(color, uses.get(color) + 1);
    cut.colors[cluster - 1] = color;
  }
}

function describeCut() {
  const k = cut.runs.length;
  const sizes = $("#sizes");
  sizes.replaceChildren();
  for (const cluster of leading(cut.bySize, MOST_LISTED)) {
    const chip = add(sizes, "span", { class: "chip" });
    add(chip, "i", { style: `background: ${colorOf(cluster)}` });
    chip.append(`${cluster}: n = ${sizeOf(cluster)}`);
  }
  if (k > MOST_LISTED) sizes.append(`and ${k - MOST_LISTED} more`);

  // Past a reversal, a cut by height need not be the one by count that these were found for.
  const isByCount = cuts.byCount.slice(0, k - 1).every(startsCluster);
  const width = data.silhouettes[k - 2];
  const remarks = [
    cuts.tied.includes(k) && "A tie decided this cut.",
    cut.line === null && k > 1 && "Reversals cross this cut, so no line gives it.",
    width !== undefined &&
      `Mean silhouette ${width.toFixed(3)}${k === data.widest ? ", the widest" : ""}.`,
  ];
  $("#remarks").textContent = isByCount ? remarks.filter(Boolean).join(" ") : "";
}

// Pointing and searching

const describe = (place) => `${labels[place]} (cluster ${cut.clusterAt[place]})`;

function point(target, event) {
  const tip = $("#tip");
  eachFigure((figure) => figure.highlight("pointed", target?.places ?? []));
  tip.hidden = !target;
  if (!target) return;
  const line = (place) => [describe(place), data.details?.[place]].filter(Boolean).join(" · ");
  const lines = listed(target.places.slice(0, MOST_LISTED).map(line), target.places.length, "\n");
  tip.textContent = [lines, target.remark].filter(Boolean).join("\n");
  tip.style.left = "0";
  tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 4)}px`;
}

const plain = (text) => text.toLowerCase().replaceAll("_", " ");
const searchable = labels.map(plain);

function search() {
  const wanted = plain($("#search").value);
  found = wanted ? [...labels.keys()].filter((place) => searchable[place].includes(wanted)) : [];
  eachFigure((figure) => figure.highlight("found", found));
  listMatches();
}

function listMatches() {
  const names = listed(found.slice(0, MOST_LISTED).map(describe), found.length, ", ");
  const marked = found.length > MOST_MARKED ? `, of which ${MOST_MARKED} are marked` : "";
  $("#matches").hidden = !$("#search").value;
  $("#matches").textContent = found.length
    ? `Found ${found.length}${marked}: ${names}`
    : "No label matches.";
}

// Downloads

function save(name, blob) {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(blob),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

function saveClusters() {
  const lines = new Array(n);
  data.rows.forEach((row, place) => {
    lines[row] = `${data.cells[place] ?? labels[place]},${cut.clusterAt[place]}\n`;
  });
  save("clusters.csv", new Blob(["label,cluster\n", lines.join("")], { type: "text/csv" }));
}

async function saveFigure(section, format) {
  const svg = $("svg", section).cloneNode(true);
  svg.querySelectorAll(".passing").forEach((element) => element.remove());
  // An image sees none of the page's fonts.
  if (format === "png") add(svg, "style", {}, $("#font").textContent);
  const blob = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
  if (format === "svg") return save(`${section.id}.svg`, blob);

  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  await image.decode();
  const [width, height] = ["width", "height"].map((side) =>
    Math.round((parseFloat(svg.getAttribute(side)) * PNG_DPI) / 72),
  );
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  URL.revokeObjectURL(image.src);
  canvas.toBlob((png) => save(`${section.id}.png`, png));
}

// Wiring

function onNumber(input, action) {
  input.addEventListener(
    "input",
    () => Number.isFinite(input.valueAsNumber) && action(input.valueAsNumber),
  );
}

$("#count").max = n;
onNumber($("#count"), (k) => cutInto(clamp(Math.round(k), 1, n)));
onNumber($("#height"), cutAt);
$("#search").addEventListener("input", search);
$("#save-clusters").addEventListener("click", saveClusters);
for (const button of document.querySelectorAll("[data-save]")) {
  button.addEventListener("click", () =>
    saveFigure(button.closest("section"), button.dataset.save),
  );
}

if ("k" in data.first) {
  cutInto(data.first.k);
} else {
  $("#height").value = data.first.height;
  cutAt(data.first.height);
}
if ($("#ordination")) {
  $("#ordination header").addEventListener("change", chooseOrdination);
  chooseOrdination();
}
