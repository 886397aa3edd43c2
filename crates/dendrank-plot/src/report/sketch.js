// Restyling thousands of SVG markers takes two frames, so under a drag a canvas stands in for them.

const LEAST_ROUND = 2;

class Sketch {
  constructor(scene, markers) {
    this.markers = markers;
    this.groups = new Set(markers.map(({ mark }) => mark.element.parentNode));
    for (const group of this.groups) group.style.display = "none";

    const svg = scene.ownerSVGElement;
    const box = svg.getBoundingClientRect();
    const [width, height] = [box.width, box.height].map((side) => side * devicePixelRatio);
    this.canvas = add(svg.parentNode, "canvas", { width, height });
    this.pen = this.canvas.getContext("2d");
    this.pen.globalAlpha = [...this.groups][0].getAttribute("fill-opacity") ?? 1;
    const { a: scale, e: left, f: top } = scene.getScreenCTM();
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.transform(scale, 0, 0, scale, left - box.x, top - box.y);
  }

  draw() {
    const { pen } = this;
    pen.save();
    pen.resetTransform();
    pen.clearRect(0, 0, this.canvas.width, this.canvas.height);
    pen.restore();
    const batches = {};
    for (const marker of this.markers) (batches[colorOfMark(marker.mark)] ??= []).push(marker);
    for (const [color, markers] of Object.entries(batches)) {
      pen.fillStyle = color;
      // At this size a square of the same area looks like a disc, and costs far less.
      for (const { x, y, radius } of markers) {
        if (radius < LEAST_ROUND) {
          const half = 0.89 * radius;
          pen.fillRect(x - half, y - half, 2 * half, 2 * half);
          continue;
        }
        pen.beginPath();
        pen.arc(x, y, radius, 0, 2 * Math.PI);
        pen.fill();
      }
    }
  }

  remove() {
    this.canvas.remove();
    for (const group of this.groups) group.removeAttribute("style");
  }
}
