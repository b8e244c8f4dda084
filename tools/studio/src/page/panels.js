// The text beside the picture: the reasons, the variables, the trace and the selected part.

/**
 * A part's source line, under a verdict and above the values behind that.
 * @param {Part} part
 * @param {string} verdict
 * @param {Reason[3]} facts
 */
function account({ place, line: [before, itself, after] }, verdict, facts) {
  const where = Object.assign(html("span", "place", place.replace(/.*[\\/]/, "")), { title: place });
  const values = html("div", "");
  for (const [name, value] of facts) values.append(html("span", "fact", `${name} = `, html("b", "", value)));
  return [
    html("div", "heading", html("span", "verdict", verdict), where),
    html("code", "", before, html("mark", "", itself), after),
    values,
  ];
}

/** @param {string} id @param {HTMLElement[]} rows */
function fillPanel(id, rows) {
  byId(id).replaceChildren();
  for (const row of rows) byId(id).append(row);
}

/**
 * @param {Frame} frame
 * @param {Frame | undefined} previous
 * @param {number | null} selected
 */
function showPanels(frame, previous, selected) {
  const { parts } = data.sheets[frame.sheet];
  const reasons = frame.reasons.map(([part, mark, verdict, facts]) => {
    const row = html("li", part === selected ? `${mark} selected` : mark, ...account(parts[part], verdict, facts));
    row.dataset.about = String(part);
    return row;
  });
  fillPanel("why", reasons);

  // Each `Use` of a subtree has variables of the same names, so those are matched in order.
  const earlier = Map.groupBy(previous?.variables ?? [], ([name]) => name);
  const variables = frame.variables.map(([name, value]) => {
    const before = earlier.get(name)?.shift()?.[1] ?? value;
    const change = before === value ? [] : [html("del", "", before)];
    const cells = [html("dt", "", name), html("dd", "", ...change, html("b", "", value))];
    return html("div", before === value ? "" : "changed", ...cells);
  });
  fillPanel("variables", variables);
  fillPanel(
    "trace",
    frame.trace.map(([kind, text]) => html("li", kind, text)),
  );
}

/**
 * @param {Part[]} parts
 * @param {number | null} selected
 * @param {Frame | undefined} frame
 */
function showSelection(parts, selected, frame) {
  const panel = byId("selection");
  panel.hidden = selected === null;
  if (selected === null) return;
  const mark = frame?.marks.find(([part]) => part === selected)?.[1];
  const reason = frame?.reasons.findLast(([part, given]) => part === selected && given === mark);
  const verdict = frame ? `: ${reason?.[2] ?? mark ?? "not reached"}` : "";
  panel.className = mark ?? "";
  panel.replaceChildren(...account(parts[selected], parts[selected].label + verdict, reason?.[3] ?? []));
}
