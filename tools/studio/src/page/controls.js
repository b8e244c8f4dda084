// What the buttons, the keys and a click do.

/** How many pixels a key pans by. */
const PAN_STEP = 80;

/** @param {Viewer} viewer */
function bindControls(viewer) {
  const { camera, timeline, search } = viewer;
  /** Left and Right step through a run, and pan a picture that has none. @param {1 | -1} way */
  const sideways = (way) => (timeline.frame ? timeline.go(timeline.position + way) : camera.pan(-way * PAN_STEP, 0));

  /** By the id of the button, if there is one. @type {[id: string, keys: string[], act: () => void][]} */
  const commands = [
    ["fold", [], () => viewer.foldAll(true)],
    ["unfold", [], () => viewer.foldAll(false)],
    ["follow", ["f"], () => timeline.frame && viewer.follow(!viewer.isFollowing)],
    ["zoom-in", ["+", "="], () => camera.zoom(1.25)],
    ["zoom-out", ["-"], () => camera.zoom(0.8)],
    ["fit", ["0"], () => camera.fit(viewer.picture)],
    ["", ["w", "ArrowUp"], () => camera.pan(0, PAN_STEP)],
    ["", ["s", "ArrowDown"], () => camera.pan(0, -PAN_STEP)],
    ["", ["a"], () => camera.pan(PAN_STEP, 0)],
    ["", ["d"], () => camera.pan(-PAN_STEP, 0)],
    ["", ["/"], () => search.focus()],
    ["", ["?"], () => byId("legend").togglePopover()],
    [
      "",
      ["Escape"],
      () => (byId("legend").matches(":popover-open") ? byId("legend").hidePopover() : viewer.select(null)),
    ],
    ["back", ["ArrowLeft"], () => sideways(-1)],
    ["forward", ["ArrowRight"], () => sideways(1)],
    ["earlier", ["Shift+ArrowLeft"], () => timeline.skip(-1)],
    ["later", ["Shift+ArrowRight"], () => timeline.skip(1)],
    ["play", [" "], () => timeline.togglePlay()],
    ["failures", [], () => timeline.goToFailure()],
    ["", ["Home"], () => timeline.go(0)],
    ["", ["End"], () => timeline.go(Infinity)],
  ];
  for (const [id, , act] of commands) if (id) byId(id).addEventListener("click", act);

  addEventListener("keydown", (event) => {
    const key = event.shiftKey && event.key.startsWith("Arrow") ? `Shift+${event.key}` : event.key;
    const command = commands.find(([, keys]) => keys.includes(key.length === 1 ? key.toLowerCase() : key));
    if (!command || isForBrowser(event)) return;
    event.preventDefault();
    command[2]();
  });

  // A button that kept the focus after a click would take the next Space for itself.
  addEventListener("mousedown", (event) => {
    if (!hit(event, "button")) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });

  camera.canvas.addEventListener("click", (event) => {
    if (camera.hasDragged) return;
    const group = hit(event, "[data-part]");
    const part = group && Number(group.dataset.part);
    if (hit(event, ".toggle")) return viewer.fold((figure, other) => figure.isFolded !== (other === part));
    viewer.select(part === viewer.selected ? null : part);
    byId("why").querySelector(".selected")?.scrollIntoView({ block: "nearest" });
    // The selection's panel has taken its room from the picture, perhaps just where the click was.
    if (viewer.selected !== null) camera.keepInSight(event);
  });

  addEventListener("click", (event) => {
    const link = hit(event, "[data-about]");
    if (link && getSelection()?.isCollapsed) viewer.goTo(Number(link.dataset.about));
  });
}

/** Whether a key is for the control that has the focus, or is one of the browser's own. @param {KeyboardEvent} event */
function isForBrowser(event) {
  const controls = event.key === " " ? "input:not(#slider), select, button" : "input:not(#slider), select";
  return hit(event, controls) !== null || event.ctrlKey || event.metaKey || event.altKey;
}
