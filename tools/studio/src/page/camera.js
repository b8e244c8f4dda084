// Pans and zooms the picture, by mouse, wheel and touch.

/** Below this scale, labels are hard to read. */
const LEGIBLE = 0.75;

class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the pointer moved since it went down, so that letting go is no click. */
  hasDragged = false;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();
  /** Of the picture that was last fitted. @type {CSSStyleDeclaration | undefined} */
  #style;

  /** @param {HTMLElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button === 0) this.#pointers.set(event.pointerId, event);
      this.hasDragged = false;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#pointers.delete(event.pointerId));
    addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
  }

  /** @param {number} right @param {number} down */
  pan(right, down) {
    [this.x, this.y] = [this.x + right, this.y + down];
    const shift = `translate(${Math.round(this.x)}px, ${Math.round(this.y)}px)`;
    this.#style?.setProperty("transform", `${shift} scale(${this.scale})`);
  }

  /** Keeps a point of the screen in place, or else the middle. @param {number} factor @param {MouseEvent} [at] */
  zoom(factor, at) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const [x, y] = at ? [at.clientX - left, at.clientY - top] : [width / 2, height / 2];
    const scale = Math.min(Math.max(this.scale * factor, Math.min(this.scale, 0.05)), 4);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - x) * growth, (this.y - y) * growth);
  }

  /** The scale at which all of a picture is in sight. @param {Picture} picture */
  scaleFor({ width, height }) {
    return Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height, 1.25);
  }

  /** Shows all of a picture, or at the scale `least` its top left. @param {Picture} picture */
  fit(picture, least = 0) {
    const { clientWidth, clientHeight } = this.canvas;
    this.#style = picture.element.style;
    this.scale = this.scaleFor(picture);
    if (this.scale < least) this.scale = Math.min(Math.max(clientWidth / picture.width, least), 1);
    this.x = picture.width && Math.max(0, (clientWidth - picture.width * this.scale) / 2);
    this.y = picture.height && Math.max(0, (clientHeight - picture.height * this.scale) / 2);
    this.pan(0, 0);
  }

  /** Moves as little as brings a box into sight, or its top left if it is too large. @param {Box} box */
  reveal({ x, y, width, height }) {
    const margin = 16;
    const shift = (/** @type {number} */ start, /** @type {number} */ size, /** @type {number} */ room) =>
      Math.max(margin - start, Math.min(0, room - margin - start - size));
    this.pan(
      shift(this.x + x * this.scale, width * this.scale, this.canvas.clientWidth),
      shift(this.y + y * this.scale, height * this.scale, this.canvas.clientHeight),
    );
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    const [right, down] = [-event.deltaX * unit, -event.deltaY * unit];
    // A pinch on a trackpad arrives as the wheel with Ctrl, in much smaller steps.
    if (event.ctrlKey || event.metaKey) this.zoom(Math.exp(Math.min(Math.max(down, -20), 20) / 100), event);
    else if (event.shiftKey && right === 0) this.pan(down, 0);
    else this.pan(right, down);
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    const apart = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
      Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    if (!last || (!this.hasDragged && apart(event, last) < 4)) return;
    this.hasDragged = true;
    this.#pointers.set(event.pointerId, event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== event);
    if (other) this.zoom(apart(event, other) / Math.max(apart(last, other), 1), other);
    else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
  }
}
