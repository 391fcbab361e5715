// The panel with the selected node and its group.

const CARD_ROWS = 6;
const TALLY_FIELDS = {
  value: textField(({ value }) => value),
  count: { key: ({ count }) => grouped(count) },
  share: percentField(({ share }) => share, false),
};

function countsOf(trait, nodes) {
  const counts = new Map();
  for (const node of nodes) counts.set(trait.of[node], (counts.get(trait.of[node]) ?? 0) + 1);
  return counts;
}

/** How many members have each value of a trait, and their share of all nodes that have it. */
function tally(trait, members) {
  const totals = countsOf(trait, everyNode);
  const rows = [...countsOf(trait, members)].map(([value, count]) => ({
    value: trait.values[value] ?? "(unlabelled)",
    count,
    share: Math.round((100 * count) / totals.get(value)),
  }));
  return rows.sort((a, b) => b.count - a.count);
}

/** Where a node belongs, in a line or two. */
function belonging(node) {
  const { group, own, other, elsewhere, standing } = view();
  if (standing[node] === "alone") return ["It is alone."];
  if (isBlank(own[node])) return [`In ${view().noun} `, badge(group[node]), "."];
  const second = isBlank(other[node]) ? [] : [", and with ", badge(other[node]), ` ${elsewhere[node]}%`];
  return [tag(standing[node]), " With ", badge(group[node]), ` ${own[node]}% of the time`, ...second, "."];
}

function fillCard() {
  const listOf = (kind, fields) => new List(one(`#card [data-list="${kind}"]`), fields, CARD_ROWS);
  const tallies = data.traits.map((trait) => [trait, listOf(trait.heading, TALLY_FIELDS)]);
  const neighbours = listOf("neighbours", BORDER_FIELDS);
  watch(["view", "node"], () => {
    one("#card-node").hidden = state.node === null;
    if (state.node === null) return;
    one("#card-node h3").textContent = data.names[state.node];
    one("#card-node p").replaceChildren(...belonging(state.node));
  });
  watch(["view", "group"], () => {
    const { group } = state;
    one("#key").hidden = group !== null;
    one("#card").hidden = group === null;
    if (group === null) return;
    const members = sorted(membersOf(group), (node) => data.degrees[node], false, -1);
    one("#card-group h3").replaceChildren(`${view().noun} `, badge(group));
    one("#card-group p").textContent = view().facts[group];
    one("#members").value = members.map((node) => data.names[node]).join("\n");
    one("#copy").textContent = "Copy";
    for (const [trait, list] of tallies) list.show(tally(trait, members), "Rows");
    one("#card-borders").hidden = view().borderCount === 0;
    neighbours.show(bordersOf(group), "Borders", view().neighbours[group]);
  });
}

async function copyMembers() {
  one("#members").select();
  try {
    await navigator.clipboard.writeText(one("#members").value);
    one("#copy").textContent = "Copied";
  } catch {
    one("#copy").textContent = document.execCommand("copy") ? "Copied" : "Selected";
  }
}

