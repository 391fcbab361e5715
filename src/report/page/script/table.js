// Tables that sort, and show long lists a part at a time.

const collator = new Intl.Collator("en", { numeric: true });
const grouped = (count) => count.toLocaleString("en");
const isBlank = (key) => key === null || key === undefined || key === "";
const toNumber = (key) =>
  typeof key === "number" ? key : parseFloat(key.replace("−", "-").replace(/[<,]/g, ""));

/** Sorts by `key(item)`. Blanks go last in either direction. */
function sorted(items, key, isText, sign) {
  const keyed = items.map((item) => [key(item), item]);
  const filled = keyed.filter(([key]) => !isBlank(key));
  if (!isText) for (const entry of filled) entry[0] = toNumber(entry[0]);
  filled.sort(([a], [b]) => sign * (isText ? collator.compare(a, b) : a - b));
  return [...filled, ...keyed.filter(([key]) => isBlank(key))].map(([, item]) => item);
}

/** Calls `sort(heading, isText, sign)` when a heading is clicked. */
function onSort(host, sort) {
  for (const heading of all("th", host)) {
    heading.addEventListener("click", () => {
      const sign = heading.ariaSort === "ascending" ? -1 : 1;
      for (const other of all("th", host)) other.ariaSort = null;
      heading.ariaSort = sign > 0 ? "ascending" : "descending";
      sort(heading, heading.classList.contains("text"), sign);
    });
  }
}

function sortWrittenTable(host) {
  const body = one("tbody", host);
  onSort(host, ({ cellIndex }, isText, sign) => {
    body.append(...sorted([...body.rows], (row) => row.cells[cellIndex].textContent, isText, sign));
  });
}

/** A table of items. A field has a `key` to sort by, and may have a `cell` that shows it. */
class List {
  constructor(host, fields, first, mark = () => {}) {
    Object.assign(this, { host, fields, first, mark });
    onSort(host, (heading, isText, sign) => {
      this.items = sorted(this.items, fields[heading.dataset.field].key, isText, sign);
      this.draw();
    });
    one(".more", host).addEventListener("click", () => {
      this.limit += Math.max(1000, this.limit);
      this.draw();
    });
  }

  /** `what` names the items, of which there may be a larger `total` than the page holds. */
  show(items, what, total = items.length) {
    Object.assign(this, { items, what, total, limit: this.first });
    for (const heading of all("th", this.host)) heading.ariaSort = null;
    this.draw();
  }

  draw() {
    const { host, items, what, total, limit } = this;
    const shown = items.slice(0, limit);
    const rows = document.createDocumentFragment();
    for (const item of shown) rows.append(this.row(item));
    one("tbody", host).replaceChildren(rows);
    const part = shown.length < total ? `${grouped(shown.length)} of ${grouped(total)} are listed` : "";
    one(".count span", host).textContent = `${what}: ${part || (total ? grouped(total) : "none")}.`;
    host.classList.toggle("whole", !part);
    one(".more", host).hidden = shown.length === items.length;
  }

  row(item) {
    const cells = all("th", this.host).map(({ className, dataset }) => {
      const { key, cell } = this.fields[dataset.field];
      const made = element("td", className);
      if (!isBlank(key(item))) made.append(cell ? cell(item, made) : key(item));
      return made;
    });
    const row = element("tr", "", ...cells);
    this.mark(row, item);
    return row;
  }
}

