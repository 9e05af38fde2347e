// Draws points straight into pixels, so that the page needs no GPU.

const asPixel = ([red, green, blue]) => (255 << 24) | (blue << 16) | (green << 8) | red;

const SHADES = 64;
const backdropShades = Int32Array.from({ length: SHADES }, (_, shade) => {
  const [low, high] = recording.colours.backdrop;
  return asPixel(low.map((value, i) => value + ((high[i] - value) * shade) / (SHADES - 1)));
});
const foregroundShades = new Int32Array(SHADES).fill(asPixel(recording.colours.foreground));

class PointPainter {
  /** The backdrop is drawn again only when this changes. */
  #view = "";

  paint(context, camera, backdrop, foreground) {
    const { width, height } = context.canvas;
    if (this.image?.width !== width || this.image?.height !== height) {
      this.image = new ImageData(width, height);
      this.still = new Int32Array(width * height);
    }
    const size = Math.max(1, Math.round(devicePixelRatio * (camera.span < 16 ? 2 : 1)));
    const view = String([width, height, camera.rows, Boolean(backdrop)]);
    if (view !== this.#view) {
      this.#view = view;
      this.still.fill(asPixel(recording.colours.background));
      if (backdrop) this.#plot(this.still, camera, backdrop, backdropShades, size);
    }
    const pixels = new Int32Array(this.image.data.buffer);
    pixels.set(this.still);
    if (foreground) this.#plot(pixels, camera, foreground, foregroundShades, Math.round(2 * devicePixelRatio));
    context.putImageData(this.image, 0, 0);
  }

  /** Shades by height. Where points overlap the brighter one stays, which spares a depth buffer. */
  #plot(pixels, camera, { steps, offset }, shades, size) {
    const { width, height } = this.image;
    const { step, framing } = recording;
    const [[xa, xb, xc, xd], [ya, yb, yc, yd], [za, zb, zc, zd]] = camera.rows;
    const [ground, rise] = [framing.min[2], framing.max[2] - framing.min[2]];
    for (let i = 0; i < steps.length; i += 3) {
      const x = offset[0] + steps[i] * step;
      const y = offset[1] + steps[i + 1] * step;
      const z = offset[2] + steps[i + 2] * step;
      const depth = za * x + zb * y + zc * z + zd;
      const column = (xa * x + xb * y + xc * z + xd) / depth;
      const row = (ya * x + yb * y + yc * z + yd) / depth;
      if (!(depth > NEAR && column >= 0 && row >= 0 && column < width - size && row < height - size)) continue;
      const shade = shades[Math.floor(Math.sqrt(clamp((z - ground) / rise, 0, 1)) * (SHADES - 1))];
      for (let down = 0, at = (row | 0) * width + (column | 0); down < size; down++, at += width) {
        for (let right = 0; right < size; right++) pixels[at + right] = Math.max(pixels[at + right], shade);
      }
    }
  }
}
