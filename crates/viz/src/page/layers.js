// What is drawn over the points, from the bottom up. A layer with a name gets a switch in the panel.

const TRAIL_SECONDS = 15;
/** The velocity arrow ends where the object will be after this many seconds. */
const LOOK_AHEAD = 0.5;
const MAX_LABELS = 300;
const DIM = "#93a1b3";

/** The largest of 1, 2, 5, 10, 20, ... that is at most `length`. */
function roundLength(length) {
  const power = 10 ** Math.floor(Math.log10(length));
  return power * ([5, 2].find((digit) => digit * power <= length) ?? 1);
}

function stroke({ context, camera }, lines, colour, width, alpha = 1, dashes = []) {
  Object.assign(context, { strokeStyle: colour, lineWidth: width * devicePixelRatio, globalAlpha: alpha });
  context.setLineDash(dashes.map((dash) => dash * devicePixelRatio));
  context.beginPath();
  for (const [from, to] of lines) camera.line(context, from, to);
  context.stroke();
}

function caption(context, text, [x, y], colour) {
  Object.assign(context, { globalAlpha: 1, fillStyle: colour, textAlign: "center", lineJoin: "round" });
  Object.assign(context, { strokeStyle: css(recording.colours.background), lineWidth: 4 * devicePixelRatio });
  context.font = `600 ${12 * devicePixelRatio}px system-ui, sans-serif`;
  context.setLineDash([]);
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

const underfoot = (track) => [track.x, track.y, track.z - track.height / 2];

/** The four lower corners of a track's box, and the four upper. */
function corners({ x, y, z, length, width, height, yaw }) {
  const [cos, sin] = [Math.cos(yaw) / 2, Math.sin(yaw) / 2];
  const outline = [[length, width], [-length, width], [-length, -width], [length, -width]];
  const ring = (level) => outline.map(([u, v]) => [x + cos * u - sin * v, y + sin * u + cos * v, level]);
  return [ring(z - height / 2), ring(z + height / 2)];
}

function drawGrid(scene) {
  const { target, span } = scene.camera;
  const [cell, ground] = [roundLength(span / 5), recording.framing.min[2]];
  const [x, y] = [0, 1].map((i) => Math.round((target[i] + recording.anchor[i]) / cell) * cell - recording.anchor[i]);
  const [cells, lines] = [24, []];
  const reach = cells * cell;
  for (let i = -cells; i <= cells; i++) {
    lines.push([[x + i * cell, y - reach, ground], [x + i * cell, y + reach, ground]]);
    lines.push([[x - reach, y + i * cell, ground], [x + reach, y + i * cell, ground]]);
  }
  stroke(scene, lines, DIM, 1, 0.1);
  const { context } = scene;
  const [left, bottom] = [16 * devicePixelRatio, context.canvas.height - 14 * devicePixelRatio];
  const bar = cell * scene.camera.pixelsPerMetre;
  caption(context, `${+cell.toPrecision(1)} m`, [left + bar / 2, bottom - 6 * devicePixelRatio], DIM);
  context.fillRect(left, bottom, bar, 2 * devicePixelRatio);
}

function drawSensor({ context, camera }) {
  const pixel = recording.sensor && camera.project(recording.sensor);
  if (!pixel) return;
  caption(context, "sensor", [pixel[0], pixel[1] - 9 * devicePixelRatio], DIM);
  context.beginPath();
  context.arc(...pixel, 4 * devicePixelRatio, 0, 2 * Math.PI);
  context.fill();
}

function drawTrails(scene) {
  for (const track of scene.tracks) {
    const { path, place, seconds } = track;
    const isRecent = (i) => track.id === scene.followed || seconds - path[i].seconds < TRAIL_SECONDS;
    const lines = [];
    for (let i = place; i > 0 && isRecent(i); i--) lines.push([underfoot(path[i]), underfoot(path[i - 1])]);
    stroke(scene, lines, track.kind.colour, 2, 0.65);
  }
}

function velocityArrow(track) {
  const [x, y, z] = underfoot(track);
  const [dx, dy] = [LOOK_AHEAD * track.vx, LOOK_AHEAD * track.vy];
  const at = (along, across) => [x + along * dx - across * dy, y + along * dy + across * dx, z];
  return [at(0, 0), at(0.85, 0.08), at(0.85, -0.08)].map((end) => [end, at(1, 0)]);
}

function drawBoxes(scene) {
  for (const track of scene.tracks) {
    const [lower, upper] = corners(track);
    const ring = (points) => points.map((point, i) => [point, points[(i + 1) % 4]]);
    const sides = scene.camera.isTop ? [] : [...ring(upper), ...lower.map((point, i) => [point, upper[i]])];
    const width = track.id === scene.followed ? 3 : 1.5;
    stroke(scene, [...ring(lower), ...sides, ...velocityArrow(track)], track.kind.colour, width, 1, track.coasting ? [3, 4] : []);
  }
}

/** An id that would cover another moves up a line. */
function drawIds({ context, camera, tracks }) {
  const [letter, line] = [8 * devicePixelRatio, 13 * devicePixelRatio];
  const written = [];
  for (const track of tracks.slice(0, MAX_LABELS)) {
    const pixels = corners(track)[1].map((corner) => camera.project(corner));
    if (pixels.includes(null)) continue;
    const [x, reach] = [(pixels[0][0] + pixels[2][0]) / 2, (letter * track.id.length) / 2];
    const top = Math.min(...pixels.map((pixel) => pixel[1])) - line / 2;
    const covers = (y) => written.some((id) => Math.abs(id.x - x) < id.reach + reach && Math.abs(id.y - y) < line - 1);
    const y = [top, top - line, top - 2 * line].find((y) => !covers(y));
    if (y === undefined) continue;
    written.push({ x, y, reach });
    caption(context, track.id, [x, y], track.kind.colour);
  }
}

const backdropLayer = { name: "scene", shown: true };
const foregroundLayer = { name: "moving points", shown: true };
const layers = [
  backdropLayer,
  foregroundLayer,
  { name: "grid", shown: true, draw: drawGrid },
  { shown: true, draw: drawSensor },
  { name: "trails", shown: true, draw: drawTrails },
  { name: "boxes", shown: true, draw: drawBoxes },
  { name: "ids", shown: true, draw: drawIds },
];
