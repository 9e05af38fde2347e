// The title and the side panel. Names come from users, so they go in only as text nodes.

const MAX_ROWS = 100;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** A check box for anything with a `name` and a `shown`. */
function toggle(item, onChange) {
  const box = element("input", { type: "checkbox", checked: item.shown });
  box.onchange = () => {
    item.shown = box.checked;
    onChange();
  };
  const label = element("label", { title: item.name }, box, " ", item.name);
  if (item.colour) label.style.color = box.style.accentColor = item.colour;
  return label;
}

function duration(seconds) {
  if (seconds < 600) return `${seconds.toFixed(1)} s`;
  const parts = [seconds / 3600, (seconds / 60) % 60, seconds % 60];
  return parts.map((part) => String(Math.floor(part)).padStart(2, "0")).join(":");
}

function buildPanel(onChange) {
  const { title, frameCount, stride, frames, ids, classes } = recording;
  document.title = byId("title").textContent = title;
  const facts = [`${frameCount} frames`, duration(frames.at(-1).seconds)];
  facts.push(stride > 1 ? `1 frame in ${stride} is shown` : `${ids.length} track${ids.length === 1 ? "" : "s"}`);
  byId("summary").textContent = facts.join(" · ");
  byId("layers").append(...layers.filter((layer) => layer.name).map((layer) => toggle(layer, onChange)));
  for (const kind of classes) byId("legend").append(toggle(kind, onChange));
}

function listTracks(tracks, followed, onFollow) {
  const row = (track) => {
    const place = [track.x, track.y].map((value, i) => (value + recording.anchor[i]).toFixed(2));
    const cells = [track.id, track.kind.name, ...place, Math.hypot(track.vx, track.vy).toFixed(1)];
    const node = element("tr", { title: "Click to follow" }, ...cells.map((text) => element("td", {}, text)));
    node.firstChild.style.color = track.kind.colour;
    node.classList.toggle("coasting", track.coasting);
    node.classList.toggle("followed", track.id === followed);
    // Rows are replaced every frame, too soon for a click to finish on one.
    node.onpointerdown = () => onFollow(track.id);
    return node;
  };
  const more = tracks.length > MAX_ROWS ? `, first ${MAX_ROWS} listed` : "";
  byId("tracks-heading").textContent = `Tracks (${tracks.length}${more})`;
  byId("tracks").replaceChildren(...tracks.slice(0, MAX_ROWS).map(row));
}
