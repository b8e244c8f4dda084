// Shows on the picture how many agents are in each state and node, and tells the blob's parts from the picture's.

/** @param {LiveSheet} sheet @param {StateOrNode} part @returns {number | undefined} */
function drawnPart({ states, nodes }, part) {
  // The first state is the graph itself.
  return "Node" in part ? nodes[part.Node - 1] : part.State > 1 ? states[part.State - 1] : undefined;
}

/** Nothing for a transition, or for the graph itself. @param {LiveSheet} sheet @param {number} part @returns {Spot | null} */
function spotOf({ version, states, nodes }, part) {
  const [state, node] = [states.indexOf(part) + 1, nodes.indexOf(part) + 1];
  if (state > 1) return { version, part: { State: state } };
  return node > 0 ? { version, part: { Node: node } } : null;
}

/**
 * @param {Picture} picture
 * @param {LiveSheet} sheet
 * @param {[StateOrNode, number][]} counts
 */
function drawCounts(picture, sheet, counts) {
  for (const old of picture.element.querySelectorAll(".count")) old.remove();
  const occupied = counts.flatMap(([counted, agents]) => {
    const part = drawnPart(sheet, counted);
    if (part === undefined) return [];
    const [text, { body, isNode }] = [agents.toLocaleString("en"), picture.figures[part]];
    const width = 10 + 6.2 * text.length;
    const title = svg("title", {}, `${count(agents, "agent")} here now. Click to list them.`);
    const pill = [svg("rect", { width, height: 14, rx: 7 }), svg("text", { x: width / 2, y: 10.5 }, text)];
    body.append(svg("g", { class: "count", transform: `translate(10,${isNode ? -9 : -7})` }, title, ...pill));
    return [part];
  });
  picture.single("occupied", occupied);
}
