// The tables of nodes and of borders, and the search.

const FIRST_ROWS = 100;
const LETTERS = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" };

function badge(group, index = state.view) {
  const { names, colours, letterings } = data.views[index];
  const made = element("button", "badge", names[group]);
  Object.assign(made.style, { background: colours[group], color: letterings[group] });
  made.dataset.group = `${index}:${group}`;
  return made;
}

const tag = (word) => element("span", `tag ${word}`, word);
const traitOf = (trait, node) => trait.values[trait.of[node]];
const groupField = (group) => ({
  key: (item) => view().names[group(item)],
  cell: (item) => badge(group(item)),
});
const textField = (key) => ({
  key,
  cell(item, cell) {
    cell.classList.add("long");
    return element("bdi", "", key(item));
  },
});
const percentField = (key, hasBar) => ({
  key,
  cell(item, cell) {
    cell.classList.toggle("share", hasBar);
    cell.style.setProperty("--share", key(item) / 100);
    return `${key(item)}%`;
  },
});

const NODE_FIELDS = {
  name: {
    key: (node) => data.names[node],
    cell(node, cell) {
      cell.classList.add("long");
      return element("button", "node", data.names[node]);
    },
  },
  group: groupField((node) => view().group[node]),
  own: percentField((node) => view().own[node], true),
  error: percentField((node) => view().error[node], false),
  standing: { key: (node) => view().standing[node], cell: (node) => tag(view().standing[node]) },
  other: groupField((node) => view().other[node]),
  elsewhere: percentField((node) => view().elsewhere[node], true),
  degree: { key: (node) => data.degrees[node] },
};
for (const trait of data.traits) NODE_FIELDS[trait.heading] = textField((node) => traitOf(trait, node));

const BORDER_FIELDS = {
  first: groupField(({ pair }) => pair[0]),
  second: groupField(({ pair }) => pair[1]),
  neighbour: groupField(({ pair }) => pair.find((group) => group !== state.group)),
  finding: { key: ({ finding }) => finding, cell: ({ finding }) => tag(finding) },
};
for (const name of ["links", "expected", "negative", "negativeExpected", "p", "blur", "limit"]) {
  BORDER_FIELDS[name] = { key: (border) => border[name] };
}

/** A text without case, accents or spare spaces. */
function folded(text) {
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  return plain.replace(/[øłđßæœı]/g, (letter) => LETTERS[letter]).replace(/\s+/g, " ").trim();
}

let foldedNames;

/** The nodes that match: exactly, but for case and accents, at the start, anywhere, or by label. */
function find(text) {
  foldedNames ??= data.names.map(folded);
  const [exact, wanted] = [text.trim(), folded(text)];
  const labels = data.traits.find(({ heading }) => heading === "label");
  const fits = labels?.values.map((label) => folded(label).includes(wanted));
  const ranks = [[], [], [], [], []];
  foldedNames.forEach((name, node) => {
    const tests = [data.names[node] === exact, name === wanted, name.startsWith(wanted)];
    ranks[[...tests, name.includes(wanted), Boolean(fits?.[labels.of[node]])].indexOf(true)]?.push(node);
  });
  return ranks.flat();
}

/** The nodes with two homes first, then the least firm. Those that are alone go last. */
function leastFirmFirst(nodes) {
  const { own, standing } = view();
  const ranks = Array.from({ length: 203 }, () => []);
  for (const node of nodes) {
    const hasTwoHomes = standing[node] === "shared" || standing[node] === "leaning";
    ranks[(own[node] ?? 101) + (hasTwoHomes ? 0 : 101)].push(node);
  }
  return [].concat(...ranks);
}

const groupName = (group) => `${view().noun} ${view().names[group]}`;
const bordersOf = (group) => view().borders.filter(({ pair }) => pair.includes(group));

function listsByView(kind, fields, mark) {
  return data.views.map((_, index) => {
    const host = one(`[data-view="${index}"] [data-list="${kind}"]`);
    return host && new List(host, fields, FIRST_ROWS, mark);
  });
}

function fillNodes() {
  const lists = listsByView("nodes", NODE_FIELDS, (row, node) => {
    row.dataset.node = node;
    row.classList.toggle("chosen", node === state.node);
  });
  watch(["view", "within", "search"], () => {
    const { search, within } = state;
    const list = lists[state.view];
    if (search.trim()) list.show(find(search), `Nodes that match “${search.trim()}”`);
    else if (within === null) list.show(leastFirmFirst(everyNode), "Nodes");
    else list.show(leastFirmFirst(membersOf(within)), `Members of ${groupName(within)}`);
  });
  // A node that is selected elsewhere comes to the top, unless it is in sight already.
  watch(["view", "node"], () => {
    const [list, { node }] = [lists[state.view], state];
    if (list.items.indexOf(node) < list.limit) return;
    list.items = [node, ...list.items.filter((other) => other !== node)];
    list.draw();
  });
}

function fillBorders() {
  const lists = listsByView("borders", BORDER_FIELDS);
  watch(["view", "group"], () => {
    const [list, { group }, { borders, borderCount, neighbours }] = [lists[state.view], state, view()];
    if (group === null) list?.show(borders, "Borders", borderCount);
    else list?.show(bordersOf(group), `Borders of ${groupName(group)}`, neighbours[group]);
  });
}

