// What dendrank computed, and the state of the page.
// An object is known here by its place in leaf order.
// Labels reach the page through textContent alone, so they stay text.
"use strict";

const $ = (selector, parent = document) => parent.querySelector(selector);
const data = JSON.parse($("#data").textContent);
const { labels, cuts, palette } = data;
const n = labels.length;

const MOST_LISTED = 10;
const MOST_NAMED = 60;
const MOST_MARKED = 400;
const MOST_RESTYLED = 1000;
/** About a pixel, in points. */
const FINEST = 0.6;
const PNG_DPI = 300;
const DASHED = {
  stroke: "#000000",
  "stroke-width": 0.6,
  "stroke-dasharray": "3 2",
  "stroke-linecap": "butt",
};

/**
 * The current cut: its runs of places and its colours by cluster number, those numbers from the
 * largest cluster down, each place's cluster, and its line.
 */
const cut = { runs: [], colors: [], bySize: [], clusterAt: new Uint32Array(n), line: null };
let found = [];

const colorOf = (cluster) => cut.colors[cluster - 1];
/** A mark's places are in one cluster if its first and its last are. */
const colorOfMark = ({ first, last }) =>
  cut.clusterAt[first] === cut.clusterAt[last] ? colorOf(cut.clusterAt[first]) : data.neutral;
const sizeOf = (cluster) => cut.runs[cluster - 1][1] - cut.runs[cluster - 1][0];
/** The `most` largest of some clusters that come by size, in the order of their numbers. */
const leading = (clusters, most) => clusters.slice(0, most).sort((a, b) => a - b);
const startsCluster = (place) => cut.clusterAt[place] !== cut.clusterAt[place - 1];
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const short = (value) => Number(value.toPrecision(4));

function add(parent, name, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function listed(items, total, separator) {
  const more = total > items.length ? [`and ${total - items.length} more`] : [];
  return [...items, ...more].join(separator);
}
