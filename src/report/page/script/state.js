// The data, and what the reader has chosen.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

async function unpack(code) {
  const text = atob(code);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const data = await unpack(one("#data").textContent);
const everyNode = [...data.names.keys()];

// `within` is the group that the lists are narrowed to. The history keeps all this for a return.
const state = {
  view: Number(one("#view").value),
  group: null,
  node: null,
  within: null,
  search: "",
  frame: one("#slider").value,
};
const edition = one("#data").textContent.slice(-24);
if (history.state?.edition === edition) Object.assign(state, history.state.state);

const view = () => data.views[state.view];
const membersOf = (group) => everyNode.filter((node) => view().group[node] === group);
const watchers = [];

/** Runs `watcher` at the start, and whenever one of these keys of the state changes. */
function watch(keys, watcher) {
  watchers.push([keys, watcher]);
  watcher();
}

function update(changes) {
  const changed = Object.keys(changes).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const [keys, watcher] of watchers) if (keys.some((key) => changed.includes(key))) watcher();
  try {
    history.replaceState({ edition, state }, "");
  } catch {
    // Browsers refuse this in some frames, and when it comes too often.
  }
}

function selectNode(node) {
  const group = view().group[node];
  update({ node, group, within: group === state.within ? group : null });
}

function selectView(index) {
  const group = state.node === null ? null : data.views[index].group[state.node];
  update({ view: index, group, within: null });
}

const clearSelection = () => update({ group: null, node: null, within: null });

/** The view and the group that an element stands for. */
const groupOf = (marked) => marked.dataset.group.split(":").map(Number);

