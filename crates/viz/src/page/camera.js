// The view of the scene, and the gestures that move it. Screen units are device pixels.

/** The focal length over the canvas's height: a vertical field of view of about 37 degrees. */
const FOCAL = 1.5;
/** Nothing nearer than this share of the distance to the target is drawn. */
const NEAR = 0.05;

class Camera {
  constructor(canvas, { min, max }) {
    Object.assign(this, { canvas, min, max });
  }

  /** Frames the scene from above, or at a slant across its longer side. */
  reset(isTop) {
    const { min, max } = this;
    const [spanX, spanY] = [max[0] - min[0], max[1] - min[1]];
    const isTurned = !isTop && spanY > spanX;
    const [across, along] = isTurned ? [spanY, spanX] : [spanX, spanY];
    this.isTop = isTop;
    this.target = [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, min[2]];
    this.heading = (isTurned ? 0 : Math.PI / 2) - (isTop ? 0 : 0.3);
    this.pitch = isTop ? Math.PI / 2 : 0.7;
    /** The metres that the canvas's height spans at the target. */
    this.span = Math.max(along * (isTop ? 1 : 0.9), (across * this.canvas.height) / this.canvas.width);
  }

  get pixelsPerMetre() {
    return this.canvas.height / this.span;
  }

  /** Works out `rows`, which take a position to x and y times depth, and depth (1 at the target). */
  update() {
    const [cos, sin] = [Math.cos(this.heading), Math.sin(this.heading)];
    const [level, steep] = [Math.cos(this.pitch), Math.sin(this.pitch)];
    const row = (axis, scale, constant) => {
      const scaled = axis.map((value) => value * scale);
      return [...scaled, constant - scaled.reduce((sum, value, i) => sum + value * this.target[i], 0)];
    };
    const depth = row([cos * level, sin * level, -steep], this.isTop ? 0 : 1 / (FOCAL * this.span), 1);
    const centred = (offsets, size) => offsets.map((value, i) => value + (depth[i] * size) / 2);
    this.rows = [
      centred(row([sin, -cos, 0], this.pixelsPerMetre, 0), this.canvas.width),
      centred(row([cos * steep, sin * steep, level], -this.pixelsPerMetre, 0), this.canvas.height),
      depth,
    ];
  }

  #homogeneous([x, y, z]) {
    return this.rows.map((row) => row[0] * x + row[1] * y + row[2] * z + row[3]);
  }

  /** The pixel of a position, or null if it is behind the camera. */
  project(position) {
    const [x, y, depth] = this.#homogeneous(position);
    return depth > NEAR ? [x / depth, y / depth] : null;
  }

  /** Adds to the context's path the part of a line that is in front of the camera. */
  line(context, from, to) {
    const [near, far] = [this.#homogeneous(from), this.#homogeneous(to)].sort((a, b) => a[2] - b[2]);
    if (!(far[2] > NEAR)) return;
    const cut = near[2] < NEAR ? (NEAR - near[2]) / (far[2] - near[2]) : 0;
    const [x, y, depth] = near.map((value, i) => value + cut * (far[i] - value));
    context.moveTo(x / depth, y / depth);
    context.lineTo(far[0] / far[2], far[1] / far[2]);
  }

  #pan(right, down) {
    const [cos, sin] = [Math.cos(this.heading), Math.sin(this.heading)];
    const [side, ahead] = [-right, down / Math.sin(this.pitch)].map((pixels) => pixels / this.pixelsPerMetre);
    this.target[0] += sin * side + cos * ahead;
    this.target[1] += sin * ahead - cos * side;
  }

  #zoom(factor, event) {
    const before = this.span;
    this.span = clamp(before * factor, 0.5, 1e7);
    const shift = devicePixelRatio * (1 - before / this.span);
    const { clientWidth, clientHeight } = this.canvas;
    this.#pan((event.offsetX - clientWidth / 2) * shift, (event.offsetY - clientHeight / 2) * shift);
  }

  /** Follows the mouse and fingers, and calls `onMove` after each change. */
  listen(onMove) {
    const { canvas } = this;
    const pointers = new Map();
    const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
    canvas.oncontextmenu = (event) => event.preventDefault();
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      pointers.set(event.pointerId, event);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointermove = (event) => {
      const last = pointers.get(event.pointerId);
      if (!last) return;
      pointers.set(event.pointerId, event);
      const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
      const other = [...pointers.values()].find((pointer) => pointer !== event);
      if (other) this.#zoom(gap(last, other) / gap(event, other), other);
      if (other || this.isTop || event.shiftKey || event.buttons > 1) {
        this.#pan((right * devicePixelRatio) / pointers.size, (down * devicePixelRatio) / pointers.size);
      } else {
        this.heading -= right * 0.005;
        this.pitch = clamp(this.pitch + down * 0.005, 0.1, Math.PI / 2);
      }
      onMove();
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      this.#zoom(Math.exp(clamp(event.deltaY, -200, 200) * 0.0015), event);
      onMove();
    };
  }
}
