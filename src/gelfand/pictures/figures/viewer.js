// Shows the frames that Python computed. All that is worked out here is where the mouse is.

const REACH = 14; // pixels within which a handle is picked up
const CONFIG = {
  responsive: true,
  typesetMath: false,
  displaylogo: false,
  modeBarButtons: [["toImage"]],
};

let Plotly;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Builds the figure in `root`. It calls `slide(index, place)` when a slider moves.
function mount(root, outline, slide) {
  const box = add(root, "div", { className: "gelfand-figure" });
  // Plotly styles the document, which a notebook's shadow root does not inherit.
  const rules = document.getElementById("plotly.js-style-global")?.sheet.cssRules ?? [];
  add(box, "style", { textContent: Array.from(rules, (rule) => rule.cssText).join("\n") });
  add(box, "h3", { textContent: outline.title });
  if (outline.hint) add(box, "p", { textContent: outline.hint });
  const plot = add(box, "div", { className: "plot" });
  // In a narrow column the plot gets lower too, so that square panels still fill it.
  const { height, ...layout } = outline.layout;
  plot.style.height = `clamp(${0.8 * height}px, ${height / 8.7}cqw, ${height}px)`;
  const controls = add(box, "div", { className: "sliders" });
  const sliders = outline.sliders.map(({ name, label, stops }, index) => {
    const row = add(controls, "label");
    add(row, "span", { textContent: label });
    const input = add(row, "input", { type: "range", name, min: 0, max: stops - 1 });
    input.addEventListener("input", () => slide(index, input.valueAsNumber));
    return { input, output: add(row, "output") };
  });
  const numbers = add(box, "dl");
  const note = add(box, "p", { className: "note" });

  async function show(view, idle) {
    sliders.forEach(({ input, output }, index) => {
      if (idle) input.value = view.places[index];
      output.textContent = input.ariaValueText = view.values[index];
    });
    // Plotly keeps the reader's camera in the layout object, so each frame reuses that object.
    await Plotly.react(plot, view.traces, layout, CONFIG);
    numbers.replaceChildren();
    for (const [label, value] of view.numbers) {
      const entry = add(numbers, "div");
      add(entry, "dt", { textContent: label });
      add(entry, "dd", { textContent: value });
    }
    note.textContent = view.note;
  }

  const resizing = new ResizeObserver(() => {
    if (plot.data && plot.offsetWidth) Plotly.Plots.resize(plot);
  });
  resizing.observe(plot);
  const remove = () => (resizing.disconnect(), Plotly.purge(plot));
  return { plot, show, remove };
}

function showSaved(library, root, outline, views, traces, places) {
  Plotly = library;
  const { show } = mount(root, outline, (index, place) => ((places[index] = place), update()));
  function update() {
    const view = views[places.join(",")];
    show({ ...view, traces: view.traces.map((k) => structuredClone(traces[k])) }, true);
  }
  update();
}

// Where a point of a panel is, in the window's pixels.
function onScreen(plot, panel, point) {
  const layout = plot._fullLayout;
  if (!panel.scene) {
    const box = plot.getBoundingClientRect();
    const [x, y] = [panel.xaxis, panel.yaxis].map((id, k) => {
      const axis = layout[id.replace(/^./, "$&axis")];
      return axis._offset + axis.l2p(point[k]);
    });
    return [box.left + x, box.top + y];
  }
  const scene = layout[panel.scene]._scene;
  const { model, view, projection } = scene.glplot.cameraParams;
  const apply = (v, m) => v.map((_, i) => v.reduce((sum, c, j) => sum + m[4 * j + i] * c, 0));
  const scaled = point.map((c, k) => c * scene.dataScale[k]);
  const [x, y, , w] = [model, view, projection].reduce(apply, [...scaled, 1]);
  const box = scene.container.getBoundingClientRect();
  return [box.left + (box.width * (1 + x / w)) / 2, box.top + (box.height * (1 - y / w)) / 2];
}

// The point to which `start` goes when it is pushed across the screen by some pixels.
// Cameras are orthographic and scenes are cubes, so the screen's two directions are orthogonal.
function pushed(plot, panel, start, pixels) {
  const origin = onScreen(plot, panel, start);
  const steps = start.map((_, k) => start.with(k, start[k] + panel.spans[k]));
  const images = steps.map((step) => onScreen(plot, panel, step));
  return pixels.reduce((point, distance, side) => {
    const direction = images.map((image) => image[side] - origin[side]);
    const share = distance / Math.hypot(...direction) ** 2;
    return point.map((c, k) => c + share * direction[k] * panel.spans[k]);
  }, start);
}

function allowDragging(plot, panel, handles, drag) {
  let held = null;
  plot.handlePixels = () => handles().map((point) => onScreen(plot, panel, point));
  function nearest({ clientX, clientY }) {
    if (!plot.data) return -1;
    const gaps = plot.handlePixels().map(([x, y]) => Math.hypot(x - clientX, y - clientY));
    const least = Math.min(...gaps);
    return least <= REACH ? gaps.lastIndexOf(least) : -1;
  }
  // Listening on the way down keeps a drag from Plotly, which would rotate or zoom.
  const listen = (type, listener) =>
    plot.addEventListener(type, listener, { capture: true, passive: false });
  listen("pointerdown", (event) => {
    const handle = nearest(event);
    if (handle < 0 || event.button) return;
    held = { handle, start: handles()[handle], x: event.clientX, y: event.clientY };
    plot.setPointerCapture(event.pointerId);
    event.preventDefault();
  });
  listen("touchstart", (event) => held && (event.preventDefault(), event.stopPropagation()));
  listen("pointermove", (event) => {
    plot.classList.toggle("grabbing", held !== null || nearest(event) >= 0);
    if (!held) return;
    const pixels = [event.clientX - held.x, event.clientY - held.y];
    // A point that left the panel could not be picked up again.
    const inside = (c, k) => Math.min(Math.max(c, panel.ranges[k][0]), panel.ranges[k][1]);
    drag(held.handle, pushed(plot, panel, held.start, pixels).map(inside));
  });
  listen("lostpointercapture", () => (held = null));
}

// plotly.js is no part of this module, because anywidget stops listening to Python if a module
// takes two seconds to load. The figures of a page share one copy.
function load(library) {
  const address = URL.createObjectURL(new Blob([library], { type: "text/javascript" }));
  return import(address).finally(() => URL.revokeObjectURL(address));
}

async function render({ model, el }) {
  Plotly = (await (globalThis.gelfandPlotly ??= load(model.get("library")))).default;
  const outline = JSON.parse(model.get("outline"));
  // One request is out at a time. For each control, only the latest wish waits its turn.
  const wishes = new Map();
  let view, waiting = false;
  function send() {
    if (waiting || !wishes.size) return;
    const [[control, request]] = wishes;
    wishes.delete(control);
    waiting = true;
    model.set("request", { ...request, after: view.answer });
    model.save_changes();
  }
  const ask = (control, request) => (wishes.set(control, request), send());
  const { plot, show, remove } = mount(el, outline, (index, place) =>
    ask(`slider ${index}`, { slider: outline.sliders[index].name, place }),
  );
  async function update() {
    view = JSON.parse(model.get("view"));
    await show(view, !wishes.size);
    waiting = false;
    send();
  }
  if (outline.panel) {
    const drag = (handle, position) => ask(`handle ${handle}`, { handle, position });
    allowDragging(plot, outline.panel, () => view.handles, drag);
  }
  model.on("change:view", update);
  update();
  return () => (model.off("change:view", update), remove());
}

export default { render };
