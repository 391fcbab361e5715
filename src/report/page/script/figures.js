// Marking the selection, naming what is pointed at, and saving a figure.

const matrixRows = JSON.parse(one("#melting").dataset.rows);
const reds = JSON.parse(one("#melting").dataset.reds);

/** In each view, the groups that have one of these nodes. */
const groupsWith = (nodes) => data.views.map(({ group }) => new Set(nodes.map((node) => group[node])));

function markSelection() {
  const { group, node } = state;
  const members = group === null ? [] : membersOf(group);
  const related = groupsWith(node === null ? members : [node]);
  const mark = (marked, isRelated, isChosen) => {
    marked.classList.toggle("faded", group !== null && !isRelated);
    marked.classList.toggle("chosen", isChosen);
  };
  for (const marked of all("main [data-group]")) {
    const [index, own] = groupOf(marked);
    mark(marked, related[index].has(own), index === state.view && own === group);
  }
  for (const marked of all("main [data-node]")) {
    const own = Number(marked.dataset.node);
    mark(marked, view().group[own] === group, own === node);
  }
  const stripes = (isMarked) => {
    const rows = [...matrixRows.keys()].filter((row) => isMarked(matrixRows[row]));
    return rows.map((row) => `M0 ${row}h${matrixRows.length}v1H0z`).join("");
  };
  one("#matrix .veil").setAttribute("d", stripes((own) => group !== null && view().group[own] !== group));
  one("#matrix .row").setAttribute("d", stripes((own) => own === node));
  for (const row of all("main tr.chosen")) bringIntoView(row);
}

/** Scrolls a table to a row, and leaves the page where it is. */
function bringIntoView(row) {
  const scroller = row.closest(".scroller");
  const top = row.offsetTop - scroller.scrollTop;
  if (top < row.offsetHeight || top + row.offsetHeight > scroller.clientHeight) {
    scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
  }
}

/** The row and the column of the matrix under the pointer. */
function cellAt({ clientX, clientY }) {
  const { left, top, width, height } = currentImage().getBoundingClientRect();
  const index = (share) => Math.max(0, Math.min(matrixRows.length - 1, Math.floor(share * matrixRows.length)));
  return [index((clientY - top) / height), index((clientX - left) / width)];
}

const currentImage = () => one(`#matrix [data-frame="${state.frame}"] image`);
const pixel = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

function describePair([row, column]) {
  pixel.drawImage(currentImage(), -column, -row, matrixRows.length, matrixRows.length);
  const [red] = pixel.getImageData(0, 0, 1, 1).data;
  const gaps = reds.map((shade) => Math.abs(shade - red));
  const lines = [matrixRows[row], matrixRows[column]].map((node) => [badge(view().group[node]), " ", nameOf(node)]);
  return [...lines, [`together ${gaps.indexOf(Math.min(...gaps))}% of the time`]];
}

const nameOf = (node) => element("strong", "", data.names[node]);

/** The lines of the tip for whatever is under the pointer. */
function describe(event) {
  if (event.target.closest("#matrix")) return describePair(cellAt(event));
  const marked = event.target.closest("svg [data-node], svg [data-group], button[data-node], .badge");
  if (!marked) return [];
  if (marked.dataset.group) {
    const [index, group] = groupOf(marked);
    return [[`${data.views[index].noun} `, badge(group, index)], [data.views[index].facts[group]]];
  }
  const node = Number(marked.dataset.node);
  const traits = data.traits.filter((trait) => trait.of[node] !== null);
  return [[nameOf(node)], belonging(node), ...traits.map((it) => [`${it.heading}: ${traitOf(it, node)}`])];
}

function showTip(event) {
  const [tip, lines] = [one("#tip"), describe(event)];
  tip.hidden = lines.length === 0;
  if (tip.hidden) return;
  tip.replaceChildren(...lines.map((line) => element("div", "", ...line)));
  const { clientWidth, clientHeight } = document.documentElement;
  const place = (at, size, room) => `${Math.max(4, at + size + 20 < room ? at + 14 : at - size - 14)}px`;
  tip.dataset.scroll = scrollY;
  tip.style.left = place(event.clientX, tip.offsetWidth, clientWidth);
  tip.style.top = place(event.clientY, tip.offsetHeight, clientHeight);
}

/** Saves a figure as it would be printed: in the current frame, on white, and without a selection. */
function save(figure) {
  const picture = one("svg", figure).cloneNode(true);
  for (const part of all(`[data-frame]:not([data-frame="${state.frame}"]), .cursor, .overlay`, picture)) part.remove();
  for (const part of all("[data-node], [data-group]", picture)) part.removeAttribute("class");
  const file = new Blob([new XMLSerializer().serializeToString(picture)], { type: "image/svg+xml" });
  const link = Object.assign(element("a", ""), { href: URL.createObjectURL(file), download: `${figure.dataset.name}.svg` });
  link.click();
}

