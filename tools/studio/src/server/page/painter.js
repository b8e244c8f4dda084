// Paints at most once for each refresh of the screen.

/** It waits while the pointer is down, since a click is lost if what it began on has been replaced. */
class Painter {
  #isDue = false;
  #isPressed = false;
  #paint;

  /** @param {() => void} paint */
  constructor(paint) {
    this.#paint = paint;
    addEventListener("pointerdown", (event) => (this.#isPressed = event.button === 0 && !hit(event, "select")), true);
    for (const type of ["pointerup", "pointercancel", "dragend"]) {
      addEventListener(type, () => {
        this.#isPressed = false;
        this.#schedule();
      });
    }
  }

  request() {
    if (!this.#isDue) this.#schedule();
    this.#isDue = true;
  }

  #schedule() {
    requestAnimationFrame(() => {
      if (!this.#isDue || this.#isPressed) return;
      this.#isDue = false;
      this.#paint();
    });
  }
}
