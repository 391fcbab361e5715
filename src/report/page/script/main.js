// What each control does.

function select(event) {
  if (event.target.closest("#matrix")) return selectNode(matrixRows[cellAt(event)[0]]);
  const marked = event.target.closest("[data-node], [data-group]");
  if (marked?.dataset.node) return selectNode(Number(marked.dataset.node));
  if (marked) {
    const [index, group] = groupOf(marked);
    return update({ view: index, group, within: group, node: null });
  }
  if (event.target.closest("figure svg")) clearSelection();
}

const on = (selector, type, listener) => all(selector).forEach((it) => it.addEventListener(type, listener));
const hideTip = () => (one("#tip").hidden = true);

on("body", "click", (event) => {
  // A finger has no other way to point. A click from the keyboard has no detail, and no place.
  if (event.detail > 0) showTip(event);
  select(event);
});
on("body", "pointermove", (event) => event.pointerType !== "touch" && showTip(event));
on("body", "mouseleave", hideTip);
on("body", "keydown", ({ key }) => key === "Escape" && clearSelection());
on("#view", "change", ({ target }) => selectView(Number(target.value)));
on("#search", "input", ({ target }) => update({ search: target.value }));
on("#search", "keydown", ({ key }) => key === "Enter" && one("#nodes :not([hidden]) > .table tbody tr")?.click());
on("#slider", "input", ({ target }) => update({ frame: target.value }));
on("#close", "click", clearSelection);
on("#copy", "click", copyMembers);
on(".save", "click", ({ target }) => save(target.closest("figure")));
// This event comes late, and so can be from before the tip.
addEventListener("scroll", () => scrollY !== Number(one("#tip").dataset.scroll) && hideTip());
addEventListener("hashchange", () => update({}));
addEventListener("beforeprint", () => all("details").forEach((details) => (details.open = true)));

one("#search").value = state.search;
watch(["frame"], () => (one("#melting").dataset.current = one("#slider").value = state.frame));
watch(["view"], () => {
  one("#view").value = state.view;
  for (const part of all("[data-view]")) part.hidden = Number(part.dataset.view) !== state.view;
});
all(".table.written").forEach(sortWrittenTable);
fillNodes();
fillBorders();
fillCard();
watch(["view", "group", "node"], markSelection);
document.body.classList.add("ready");
