// The box in which one thing is typed: a number of the picture, a value for an agent, or a name.

/**
 * @typedef {object} Prompt
 * @property {string} text What it starts with.
 * @property {string} hint
 * @property {string} refusal What stands before the reason for one.
 * @property {(text: string) => void} submit
 */

class Editor {
  #form = byId("editor");
  #input = /** @type {HTMLInputElement} */ (byId("number"));
  /** @type {Prompt | undefined} */
  #prompt;
  #anchor = new DOMRect();
  /** Whether what was typed has been sent, and not yet answered. */
  isWaiting = false;

  constructor() {
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.isWaiting) return;
      this.isWaiting = true;
      this.#tell("", "Working…");
      this.#prompt?.submit(this.#input.value);
    });
    this.#input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.close();
      if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
      event.preventDefault();
      this.#step(event.key === "ArrowUp" ? 1 : -1);
    });
    // It would not move with the picture.
    for (const type of ["pointerdown", "wheel", "resize"]) {
      addEventListener(type, (event) => hit(event, "#editor") || this.close());
    }
  }

  /** @param {Element} anchor What it stands beside. @param {Prompt} prompt */
  open(anchor, prompt) {
    [this.#prompt, this.isWaiting] = [prompt, false];
    this.#input.value = prompt.text;
    this.#form.hidden = false;
    this.#anchor = anchor.getBoundingClientRect();
    this.#tell("", prompt.hint);
    this.#input.focus();
    this.#input.select();
  }

  close() {
    this.#input.blur();
    [this.#form.hidden, this.isWaiting] = [true, false];
  }

  /** A late answer must not close a box that was opened since. */
  accept() {
    if (this.isWaiting) this.close();
  }

  /** @param {string} reason */
  refuse(reason) {
    this.isWaiting = false;
    this.#tell("error", `${this.#prompt?.refusal}: ${reason}`);
  }

  /** @param {string} className @param {string} textContent */
  #tell(className, textContent) {
    Object.assign(byId("outcome"), { className, textContent });
    // Below if there is room, since the heading of what is being changed stands above.
    const [{ left, top, bottom }, { offsetWidth, offsetHeight, style }] = [this.#anchor, this.#form];
    style.top = `${bottom + offsetHeight + 12 > innerHeight ? Math.max(top - offsetHeight - 6, 0) : bottom + 6}px`;
    style.left = `${clamp(left - 16, 8, innerWidth - offsetWidth - 8)}px`;
  }

  /** Counts the last digit up or down. @param {1 | -1} direction */
  #step(direction) {
    const plain = this.#input.value.match(/^-?\d+(?:\.(\d{1,9}))?$/);
    const decimals = plain?.[1]?.length ?? 0;
    if (plain) this.#input.value = (Number(plain[0]) + direction / 10 ** decimals).toFixed(decimals);
  }
}
