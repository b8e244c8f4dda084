// Ties the picture, the panels and the timeline to each other, and to the buttons and keys.

/** Follow leaves idle branches open if they have no more nodes than this. */
const SMALL_BRANCH = 8;

const isDebugger = data.frames.length > 0;
document.body.classList.toggle("debugger", isDebugger);
byId("title").textContent = document.title;
byId("notice").textContent = data.notice;

const canvas = byId("canvas");
const camera = new Camera(canvas);
const timeline = new Timeline(data.frames, show);
const follow = /** @type {HTMLInputElement} */ (byId("follow"));
/** Each is drawn when it is first shown. @type {Picture[]} */
const pictures = [];
let sheet = -1;
/** @type {number | null} */
let selected = null;

function show() {
  const frame = data.frames.at(timeline.position);
  const isNewSheet = sheet !== (frame?.sheet ?? 0);
  if (isNewSheet) turnTo(frame?.sheet ?? 0);
  const picture = pictures[sheet];
  if (frame) {
    picture.mark(frame);
    showPanels(frame, data.frames[timeline.position - 1], selected);
    if (follow.checked) foldIdle(frame);
  }
  if (isNewSheet) {
    camera.fit(picture, LEGIBLE);
    // Only now, so that the browser lays out no more than is unfolded, and at one scale.
    canvas.replaceChildren(picture.element);
  }
  if (frame && follow.checked) revealBusy(frame);
  showSelection(picture.parts, selected, frame);
}

/** @param {number} number */
function turnTo(number) {
  const isFirst = sheet < 0;
  pictures[sheet]?.figures[selected ?? -1]?.group.classList.remove("selected");
  [sheet, selected] = [number, null];
  pictures[sheet] ??= new Picture(data.sheets[sheet]);
  if (isFirst) follow.checked = isDebugger && camera.scaleFor(pictures[sheet]) < LEGIBLE;
  timeline.notch(sheet, null);
}

/** @param {Frame} frame */
function foldIdle(frame) {
  const picture = pictures[sheet];
  const busy = new Set(frame.marks.filter(([part]) => !picture.figures[part].isRow).map(([part]) => part));
  for (const part of [...busy, selected ?? 0]) for (const outer of picture.around(part)) busy.add(outer);
  picture.fold(({ isNode, size }, part) => part > 0 && !busy.has(part) && (!isNode || size > SMALL_BRANCH));
}

/**
 * Brings the active states into sight, then the running nodes, so that those win if there is no room for all.
 * @param {Frame} frame
 */
function revealBusy(frame) {
  const { figures, height } = pictures[sheet];
  if (height * camera.scale <= canvas.clientHeight) camera.reveal({ ...figures[0]?.box, y: 16, height: height - 32 });
  for (const wanted of ["active", "running"]) {
    for (const [part, mark] of frame.marks) if (mark === wanted) camera.reveal(figures[part].box);
  }
}

/** @param {number | null} part */
function select(part) {
  const { figures, parts } = pictures[sheet];
  figures[selected ?? -1]?.group.classList.remove("selected");
  figures[part ?? -1]?.group.classList.add("selected");
  selected = part;
  const frame = data.frames.at(timeline.position);
  if (frame) showPanels(frame, data.frames[timeline.position - 1], selected);
  showSelection(parts, selected, frame);
  timeline.notch(sheet, selected);
}

/** Folding by hand ends Follow, which would undo it on the next tick. @param {Parameters<Picture["fold"]>[0]} choose */
function foldByHand(choose) {
  follow.checked = false;
  pictures[sheet].fold(choose);
}

/** @param {boolean} isFolded */
function foldAll(isFolded) {
  // A root with one child would leave nothing to see, so the first fork stays open.
  const { parts } = pictures[sheet];
  const trunk = Math.min(
    ...parts.flatMap(({ parent }, part) => (parent === null || parent === part - 1 ? [] : [parent])),
    parts.length,
  );
  foldByHand((_, part) => isFolded && part > trunk);
  camera.fit(pictures[sheet], LEGIBLE);
}

/** @param {MouseEvent} event @param {string} selector */
function hit({ target }, selector) {
  return /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest(selector) : null);
}

canvas.addEventListener("click", (event) => {
  if (camera.hasDragged) return;
  const group = hit(event, "[data-part]");
  const part = group && Number(group.dataset.part);
  if (hit(event, ".toggle")) return foldByHand((figure, other) => figure.isFolded !== (other === part));
  select(part === selected ? null : part);
  byId("why").querySelector(".selected")?.scrollIntoView({ block: "nearest" });
});

byId("why").addEventListener("click", (event) => {
  const row = hit(event, "li");
  if (!row || !getSelection()?.isCollapsed) return;
  const [picture, part] = [pictures[sheet], Number(row.dataset.about)];
  const around = new Set(picture.around(part));
  if (picture.figures[part].isHidden) picture.fold((figure, other) => figure.isFolded && !around.has(other));
  select(part);
  camera.reveal(picture.figures[part].box);
});

follow.addEventListener("change", show);

/** By the id of the button, if there is one. @type {[id: string, keys: string[], act: () => void][]} */
const commands = [
  ["fold", [], () => foldAll(true)],
  ["unfold", [], () => foldAll(false)],
  ["zoom-in", ["+", "="], () => camera.zoom(1.25)],
  ["zoom-out", ["-"], () => camera.zoom(0.8)],
  ["fit", ["0"], () => camera.fit(pictures[sheet])],
  ["", ["Escape"], () => select(null)],
];
if (isDebugger) {
  commands.push(
    ["back", ["ArrowLeft"], () => timeline.go(timeline.position - 1)],
    ["forward", ["ArrowRight"], () => timeline.go(timeline.position + 1)],
    ["earlier", ["Shift+ArrowLeft"], () => timeline.skip(-1)],
    ["later", ["Shift+ArrowRight"], () => timeline.skip(1)],
    ["play", [" "], () => timeline.togglePlay()],
    ["", ["Home"], () => timeline.go(0)],
    ["", ["End"], () => timeline.go(Infinity)],
  );
}
for (const [id, , act] of commands) document.getElementById(id)?.addEventListener("click", act);

addEventListener("keydown", (event) => {
  const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
  const command = commands.find(([, keys]) => keys.includes(key));
  const pressesControl = key === " " && event.target instanceof Element && event.target.matches("button, #follow");
  if (!command || pressesControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  command[2]();
});

// A link such as page.html#12 opens at that tick.
const linked = data.frames.findIndex(({ title }) => title === `Tick ${location.hash.slice(1)}`);
if (isDebugger) timeline.go(linked);
else show();
