// Reads what data.rs wrote. Positions are in metres from `recording.anchor`.

const byId = (id) => document.getElementById(id);
const css = (colour) => `rgb(${colour.join(" ")})`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const BOX_FIELDS = 12;

function readRecording() {
  const header = JSON.parse(byId("header").textContent);
  const text = atob(byId("numbers").textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);

  const points = ([start, count, offset]) => ({ offset, steps: new Int16Array(bytes.buffer, start, 3 * count) });
  const classes = header.classes.map(({ name, colour }) => ({ name, colour: css(colour), shown: true }));
  const paths = header.ids.map(() => []);
  let boxesRead = 0;
  const readTrack = (seconds) => {
    const fields = new Float32Array(bytes.buffer, 4 * BOX_FIELDS * boxesRead++, BOX_FIELDS);
    const [id, kind, coasting, x, y, z, length, width, height, yaw, vx, vy] = fields;
    const path = paths[id];
    const track = {
      id: header.ids[id], kind: classes[kind], coasting: coasting > 0,
      x, y, z, length, width, height, yaw, vx, vy, seconds, path, place: path.length,
    };
    path.push(track);
    return track;
  };
  const frames = header.frames.map(([seconds, tracks, foreground]) => ({
    seconds,
    tracks: Array.from({ length: tracks }, () => readTrack(seconds)),
    foreground: points(foreground),
  }));
  if (frames.length === 0) frames.push({ seconds: 0, tracks: [], foreground: points([0, 0, [0, 0, 0]]) });
  return { ...header, classes, frames, backdrop: points(header.backdrop) };
}

const recording = readRecording();
