// Zones, lines, counts and events, as they stood at the frame that is shown.

const MAX_EVENTS = 8;

/** Each mark's status, and the latest events, newest first. */
function siteAt(frame) {
  const { marks, entries } = recording.site;
  const [statuses, events] = [marks.map((mark) => mark.first), []];
  for (const entry of entries) {
    if (entry.seconds > frame.seconds && frame !== recording.frames.at(-1)) break;
    if (entry.change) statuses[entry.change[0]] = entry.change[1];
    if (entry.text) events.push(entry);
  }
  return { statuses, events: events.slice(-MAX_EVENTS).reverse() };
}

/** An arrow from the middle of a line to its left, which shows what "left" and "right" mean. */
function leftArrow([[x, y, z], [toX, toY]], pixelsPerMetre) {
  const scale = (30 * devicePixelRatio) / pixelsPerMetre / Math.hypot(toX - x, toY - y);
  const [dx, dy] = [scale * (y - toY), scale * (toX - x)];
  const at = (along, across) => [(x + toX) / 2 + along * dx - across * dy, (y + toY) / 2 + along * dy + across * dx, z];
  return [at(0, 0), at(0.7, 0.2), at(0.7, -0.2)].map((end) => [end, at(1, 0)]);
}

function drawSite(scene) {
  const { context, camera } = scene;
  const { statuses } = siteAt(scene.frame);
  recording.site.marks.forEach(({ kind, outline }, i) => {
    if (outline.length === 0) return;
    const [colour, corners] = [css(statuses[i].colour), outline.map(([x, y]) => [x, y, recording.framing.min[2]])];
    const ring = corners.map((corner, j) => [corner, corners[(j + 1) % corners.length]]);
    const lines = kind === "line" ? [corners, ...leftArrow(corners, camera.pixelsPerMetre)] : ring;
    stroke(scene, lines, colour, 2, 0.9, kind === "exclusion" ? [6, 5] : []);
    const pixels = corners.map((corner) => camera.project(corner));
    if (i >= MAX_LABELS || pixels.includes(null)) return;
    const [x, y] = pixels.reduce((a, b) => (b[1] < a[1] ? b : a));
    caption(context, statuses[i].label, [x, y - 7 * devicePixelRatio], colour);
  });
}

function listSite(frame) {
  const { marks, entries } = recording.site;
  if (marks.length + entries.length === 0) return;
  const { statuses, events } = siteAt(frame);
  const line = (text, colour) => element("div", { style: `color: ${colour}` }, text);
  const totals = statuses.filter((_, i) => marks[i].kind !== "exclusion").slice(0, MAX_ROWS);
  byId("site").replaceChildren(
    element("h2", {}, "Site"),
    ...totals.flatMap(({ label, details, colour }) => [line(label, css(colour)), ...details.map((text) => line(`\u2003${text}`, DIM))]),
    element("h2", {}, "Events"),
    ...events.map(({ seconds, text }) => line(`${duration(seconds)} · ${text}`, "inherit")),
  );
}

if (recording.site.marks.some((mark) => mark.outline.length > 0)) {
  layers.splice(layers.findIndex((layer) => layer.name === "trails"), 0, { name: "zones and lines", shown: true, draw: drawSite });
}
