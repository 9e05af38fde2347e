// Time, the controls and the drawing loop. `#frame=120&view=top` in the address opens paused there.

const SPEEDS = [0.25, 0.5, 1, 2, 4, 16, 64, 256];
/** A gap in the recording takes no longer than this many seconds to play. */
const LONGEST_WAIT = 1;

const { frames, stride } = recording;
const canvas = byId("scene");
const context = canvas.getContext("2d");
const camera = new Camera(canvas, recording.framing);
const film = new Film(byId("picture"), recording.pictures);
const painter = new PointPainter();
const state = { index: 0, isPlaying: false, waited: 0, lastTick: 0, followed: null, isStale: true };

function redraw() {
  state.isStale = true;
}

function follow(id) {
  state.followed = state.followed === id ? null : id;
  redraw();
}

function draw() {
  const { index, followed } = state;
  const frame = frames[index];
  const tracks = frame.tracks.filter((track) => track.kind.shown);
  const leader = tracks.find((track) => track.id === followed);
  if (leader) camera.target = [leader.x, leader.y, camera.target[2]];
  camera.update();
  painter.paint(context, camera, backdropLayer.shown && recording.backdrop, foregroundLayer.shown && frame.foreground);
  for (const layer of layers) if (layer.shown) layer.draw?.({ context, camera, frame, tracks, followed });
  film.show(frame, tracks);
  listSite(frame);
  listTracks(tracks, followed, follow);
  byId("scrub").value = index;
  byId("clock").value = `${duration(frame.seconds)} · frame ${index * stride}`;
}

function seek(index) {
  Object.assign(state, { index: clamp(index, 0, frames.length - 1), waited: 0 });
  redraw();
}

function play(isPlaying) {
  state.isPlaying = isPlaying && frames.length > 1;
  byId("play").textContent = state.isPlaying ? "Pause" : "Play";
}

function step(by) {
  play(false);
  seek(state.index + by);
}

function advance(seconds) {
  state.waited += seconds;
  for (;;) {
    const next = (state.index + 1) % frames.length;
    const gap = (frames[next].seconds - frames[state.index].seconds) / Number(byId("speed").value);
    const wait = next === 0 ? LONGEST_WAIT : Math.min(gap, LONGEST_WAIT);
    if (state.waited < wait) return;
    state.waited -= wait;
    state.index = next;
    redraw();
  }
}

function tick(now) {
  if (state.isPlaying) advance(Math.min((now - state.lastTick) / 1000, 0.25));
  if (state.isStale) draw();
  Object.assign(state, { lastTick: now, isStale: false });
  requestAnimationFrame(tick);
}

function setView(isTop) {
  camera.reset(isTop);
  byId("top").ariaPressed = isTop;
  byId("orbit").ariaPressed = !isTop;
  byId("hint").textContent = `${isTop ? "Drag to move" : "Drag to turn, shift-drag to move"}, scroll to zoom`;
  redraw();
}

function fitCanvas() {
  canvas.width = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
}

const KEYS = {
  " ": () => play(!state.isPlaying),
  ArrowLeft: () => step(-1),
  ArrowRight: () => step(1),
  t: () => setView(true),
  o: () => setView(false),
  Escape: () => follow(null),
};

document.onkeydown = (event) => {
  const isForControl = event.key === " " && event.target.matches("button, select, [type=checkbox]");
  if (!KEYS[event.key] || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
};
byId("play").onclick = KEYS[" "];
byId("top").onclick = KEYS.t;
byId("orbit").onclick = KEYS.o;
byId("scrub").max = frames.length - 1;
byId("scrub").oninput = (event) => step(event.target.valueAsNumber - state.index);
const firstSpeed = SPEEDS.findLast((speed) => speed <= Math.max(1, stride / 2));
byId("speed").append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed, false, speed === firstSpeed)));

const address = new URLSearchParams(location.hash.slice(1));
buildPanel(redraw);
fitCanvas();
setView(address.has("view") ? address.get("view") === "top" : recording.pictures.length > 0);
seek(Math.round(Number(address.get("frame")) / stride) || 0);
play(!address.has("frame"));
camera.listen(redraw);
new ResizeObserver(() => {
  fitCanvas();
  draw();
}).observe(canvas);
tick(performance.now());
