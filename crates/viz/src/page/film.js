// The camera's picture, with each track's box and the path of its feet.

/** Seconds of a foot track that are drawn. */
const FOOT_TRACK = 4;

class Film {
  constructor(canvas, pictures) {
    Object.assign(this, { canvas, pictures, wanted: null });
    canvas.parentElement.hidden = pictures.length === 0;
  }

  /** Shows the last picture taken by the time of `frame`. */
  show(frame, tracks) {
    const picture = this.pictures.findLast((it) => it.seconds <= frame.seconds);
    if (!picture) return;
    const image = (this.wanted = new Image());
    image.onload = () => this.wanted === image && this.paint(image, picture, tracks);
    image.src = `data:image/jpeg;base64,${picture.jpeg}`;
  }

  paint(image, { seconds, size, projection, boxes }, tracks) {
    [this.canvas.width, this.canvas.height] = size;
    const context = this.canvas.getContext("2d");
    const unit = Math.max(1, size[0] / 640);
    context.drawImage(image, 0, 0, ...size);
    Object.assign(context, { lineWidth: unit, lineJoin: "round", font: `bold ${8 * unit}px system-ui, sans-serif` });
    for (const { id, colour, area } of boxes) {
      const track = tracks.find((it) => it.id === id);
      if (!track) continue;
      context.strokeStyle = context.fillStyle = css(colour);
      context.strokeRect(...area);
      context.fillText(id, area[0], area[1] - 2 * unit);
      context.beginPath();
      for (const step of track.path) {
        if (step.seconds > seconds || step.seconds < seconds - FOOT_TRACK) continue;
        const foot = [step.x, step.y, step.z - step.height / 2, 1];
        const [x, y, depth] = [0, 4, 8].map((row) => foot.reduce((sum, it, i) => sum + it * projection[row + i], 0));
        if (depth > 0) context.lineTo(x / depth, y / depth);
      }
      context.stroke();
    }
  }
}
