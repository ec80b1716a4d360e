// Shows the HTML that the kernel sends, and reports what the person does. It knows no game.

const FIELDS = "input:not([type=file]), select, textarea";
const TYPING = "input:not([type=range], [type=checkbox]), select, textarea";
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// A double click on one of these counts twice. On any other control the second click is dropped,
// because it would land on whatever the first one had brought up.
const REPEATABLE = new Set(["go", "undo", "redo", "step", "tool"]);
const DOUBLE_TAP = 350; // milliseconds
const PATIENCE = 4000; // milliseconds without an answer from the kernel, before saying so
const GONE = "This board has lost its kernel. Run the cell again, and bring the game back.";
const SILENT = "The kernel is busy or has stopped. If no cell is running, run this cell again.";
const NOT_KEPT = "This browser cannot keep your games. Use “Save, open” to keep this one.";

// The connection to the kernel, and the history of games in localStorage (see history.py).
class Kernel {
  // `warn` is called with a problem to show, and with "" when the kernel has answered.
  constructor(model, views, warn) {
    Object.assign(this, { model, views, warn, timers: {}, problem: "" });
    this.session = model.widget_manager?.context?.sessionContext; // only in JupyterLab
    model.on("msg:custom", (answer) => this.answered(answer));
    model.on("comm_live_update", () => this.disconnected()); // a restart
    this.session?.kernelChanged.connect(this.disconnected, this); // a shutdown
    this.sendHistory();
    this.countViews(+1);
  }

  close() {
    this.countViews(-1);
    Object.values(this.timers).forEach(clearTimeout);
    this.session?.kernelChanged.disconnect(this.disconnected, this);
  }

  // The bots play only while at least one view of the board is on the page.
  countViews(change) {
    this.views.count += change;
    this.post({ do: "on_page", value: this.views.count > 0 });
  }

  send(action, value, serial) {
    this.timers.silence ??= setTimeout(() => this.dead || this.warn(SILENT), PATIENCE);
    this.wantsFile ||= action === "download";
    this.sendHistory();
    this.post({ do: action, value, serial });
  }

  post(message) {
    try {
      if (!this.dead) this.model.send(message);
    } catch {
      this.disconnected();
    }
  }

  // The kernel gets the whole history at first, and again whenever another board has added to it.
  sendHistory() {
    this.withStorage((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith("gamelib "));
      if (this.known && keys.every((key) => this.known.has(key))) return;
      this.known = new Set(keys);
      this.post({ do: "history", value: Object.fromEntries(keys.map((key) => [key, storage[key]])) });
    });
  }

  // New entries come first, so that nothing is deleted unless its replacement has been stored.
  store(changes) {
    this.withStorage((storage) => {
      for (const [key, value] of changes) {
        value ? storage.setItem(key, value) : storage.removeItem(key);
        this.known.add(key);
      }
    }, NOT_KEPT);
  }

  withStorage(use, problem = "") {
    try {
      use(localStorage);
    } catch {
      this.problem ||= problem; // a browser may refuse storage, or have no room
    }
  }

  // While a user's bot thinks, ask for what it has printed. Once a new position has stayed for a
  // moment, ask for its fallback image.
  painted({ serial, mayPrint }) {
    this.heard();
    clearInterval(this.timers.refresh);
    if (mayPrint !== undefined) this.timers.refresh = setInterval(() => this.post({ do: "refresh" }), 700);
    if (serial === this.serial || !this.session) return;
    this.serial = serial;
    clearTimeout(this.timers.fallback);
    this.timers.fallback = setTimeout(() => this.post({ do: "fallback" }), 700);
  }

  answered(answer) {
    if (answer.store) this.store(answer.store);
    if ("download" in answer) this.heard();
    if (!answer.download || !this.wantsFile) return; // every view hears it, but only one asked
    this.wantsFile = false;
    const { name, base64 } = answer.download;
    const href = `data:application/octet-stream;base64,${base64}`;
    Object.assign(document.createElement("a"), { href, download: name }).click();
  }

  heard() {
    clearTimeout(this.timers.silence);
    this.timers.silence = null;
    if (!this.dead) this.warn(this.problem);
  }

  disconnected() {
    this.dead = true;
    this.warn(GONE);
  }
}

class BoardView {
  constructor(model, el, views) {
    el.classList.add("gl-host");
    // With a tabindex, a click anywhere in the board gives it the keyboard.
    el.innerHTML = '<div class="gl-root gl-themed" tabindex="-1"><div class="gl-alert" role="alert"></div><div></div></div>';
    Object.assign(this, { model, root: el.firstChild, device: "mouse", lastClick: {} });
    [this.alert, this.page] = this.root.children;
    this.aim = null; // the control that the mouse, a finger or the keyboard is pointing at
    this.placed = null; // a move that the kernel has yet to answer
    this.kernel = new Kernel(model, views, (text) => this.warn(text));

    const events = ["click", "change", "input", "keydown", "focusin", "focusout", "pointerdown", "pointermove", "pointerleave"];
    for (const type of events) this.root.addEventListener(type, (event) => this[type](event));
    this.closing = new AbortController();
    const everywhere = { capture: true, signal: this.closing.signal };
    for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
      addEventListener(type, () => this.release(), everywhere);
    }
    addEventListener("keydown", (event) => this.catchStrayKey(event), everywhere);
    model.on("change:_page", () => this.paint());
    this.paint();
    this.arrival = new ResizeObserver(() => this.arrive());
    this.arrival.observe(this.page);
  }

  close() {
    this.kernel.close();
    this.closing.abort();
    this.arrival.disconnect();
  }

  find(selector) {
    return this.page.querySelector(selector);
  }

  all(selector) {
    return [...this.page.querySelectorAll(selector)];
  }

  warn(text) {
    this.placed = null;
    this.showAim();
    if (this.alert.textContent !== text) this.alert.textContent = text;
    this.root.classList.toggle("gl-dead", text === GONE);
  }

  // Painting

  paint() {
    // Nothing moves between the press of a control and its release, or the click could miss.
    this.overdue = Boolean(this.pressed) && !this.pressed.matches(FIELDS);
    if (this.overdue) return;
    const focused = this.root.contains(document.activeElement) ? document.activeElement : null;
    const [purpose, hadDialog] = [purposeOf(focused), this.find(".gl-dialog")];
    const template = Object.assign(document.createElement("template"), { innerHTML: this.model.get("_page") });
    patchChildren(this.page, template.content);
    this.kernel.painted(this.page.firstElementChild.dataset);
    if (focused) this.keepFocus(focused, purpose, hadDialog);
    this.scrollToTheAction();
  }

  // After a repaint, keep the focus on the same control, or move it into or out of a dialog.
  keepFocus(focused, purpose, hadDialog) {
    const lost = !focused.isConnected || purposeOf(focused) !== purpose;
    const same = () => this.all("button, input, select").find((control) => purposeOf(control) === purpose);
    const dialog = this.find(".gl-dialog-body");
    if (dialog) {
      if (lost || !hadDialog) this.focus((hadDialog && same()) || dialog);
    } else if (hadDialog || (focused.dataset.cell && (lost || this.shouldLeave(focused)))) {
      this.focus(this.home());
    } else if (lost) {
      this.focus(same() ?? this.home());
    }
  }

  // The keyboard's focus leaves a cell for a new hint, or for the board of the player to move.
  shouldLeave(cell) {
    const [old, hint] = [this.hint, this.find("[data-hinted]")?.dataset.move];
    this.hint = hint;
    return (hint && hint !== old) || (this.find("[data-waiting]") && !("own" in cell.dataset));
  }

  // Where the keyboard's focus starts. Tab stops at only this one of all the cells.
  home() {
    const stops = ["[data-hinted]", `[data-own][data-cell="${this.lastCell}"]`, "[data-legal]", "[data-own]", ".gl-tray button"];
    return stops.reduce((found, selector) => found ?? this.find(selector), null) ?? this.root;
  }

  focus(element) {
    element.focus({ preventScroll: true });
    if (this.device === "keyboard") element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // Show the current move in the list and, on a phone, the board of the player to move.
  scrollToTheAction() {
    const [leaf, pan] = [this.find(".gl-leaf"), this.find(".gl-pan")];
    const current = leaf?.querySelector("[aria-current=true]");
    if (leaf) leaf.scrollTop = current ? current.offsetTop - leaf.clientHeight / 2 : 0;
    if (pan?.clientWidth && pan.dataset.seat !== this.seat) {
      this.seat = pan.dataset.seat;
      pan.scrollLeft = Number(this.seat ?? 0) && pan.scrollWidth;
    }
  }

  // If the board's cell is on the screen when the board appears, the whole board comes into view.
  arrive() {
    if (!this.page.offsetHeight) return;
    this.arrival.disconnect();
    this.scrollToTheAction();
    this.isNew = heightOnScreen(this.root.closest(".jp-Cell") ?? this.root) > 0;
    if (this.isNew) this.page.scrollIntoView({ block: "nearest" });
  }

  // Previews

  aimAt(control) {
    if (control === this.aim) return;
    this.aim = control;
    this.showAim();
  }

  // Show the preview or the warning for the control that is pointed at, without asking the kernel.
  showAim() {
    const home = this.home();
    for (const stop of this.all('[data-cell][tabindex="0"]')) if (stop !== home) stop.tabIndex = -1;
    if (home.dataset.cell) home.tabIndex = 0;
    const aim = this.aim?.isConnected ? this.aim.dataset : {};
    this.root.classList.toggle("gl-warned", "warns" in aim);
    this.root.classList.toggle("gl-confirming", this.device === "touch" && "confirm" in aim && "legal" in aim);
    const layer = this.find("[data-preview]");
    if (!layer) return;
    const move = this.placed ?? aim.move;
    const markup = this.model.get("_previews")[move] ?? "";
    if (layer.markup !== markup) layer.innerHTML = layer.markup = markup;
    layer.setAttribute("class", this.placed ? "gl-placed" : markup ? "gl-aimed" : "");
    layer.dataset.preview = markup ? move : "";
    layer.previousSibling.style.display = markup ? "none" : ""; // the hint gives way
  }

  // Events

  send(action, value) {
    this.kernel.send(action, value, Number(this.page.firstElementChild.dataset.serial));
  }

  activate(control) {
    const { do: action, value, field, move, warns, confirm } = control.dataset;
    if (control.ariaDisabled === "true" || this.kernel.dead) return;
    // A finger or a key cannot hover, so its first press only shows the preview or the warning.
    const needsTwoTaps = this.device === "touch" && confirm !== undefined;
    const mustAim = needsTwoTaps || (this.device !== "mouse" && warns !== undefined);
    if (mustAim && this.aim !== control) {
      this.lastClick = {};
      return this.aimAt(control);
    }
    if (action === "expand") return document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen?.();
    if (action === "choose-file") return this.find("[type=file]").click();
    this.send(action, field ? field.split("|") : value);
    // A legal move's preview turns solid at once, and stands in until the kernel answers.
    if (move && this.find(`[data-legal][data-move="${CSS.escape(move)}"]`)) this.placed ??= move;
    if (mustAim || (this.device === "touch" && action !== "tool")) this.aim = null;
    this.showAim();
  }

  click({ target, timeStamp, clientX, clientY, detail }) {
    const control = target.closest("[data-do]");
    if (!control) return;
    const { time, x, y, once } = this.lastClick;
    const isDoubleTap = Math.hypot(clientX - x, clientY - y) < 20 && timeStamp - time < DOUBLE_TAP;
    if (once && (this.device === "touch" ? isDoubleTap : detail > 1)) return;
    this.lastClick = { time: timeStamp, x: clientX, y: clientY, once: !REPEATABLE.has(control.dataset.do) };
    this.activate(control);
  }

  // One byte or letter past the limit is enough for the kernel to refuse a record.
  get limit() {
    return Number(this.find("[type=file]")?.dataset.limit ?? Infinity) + 1;
  }

  async change({ target }) {
    if (target.type !== "file") return this.report(target, target.dataset.change);
    const bytes = new Uint8Array(await target.files[0].slice(0, this.limit).arrayBuffer());
    target.value = ""; // so that the same file can be chosen again
    this.send("open", btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
  }

  input({ target }) {
    target.inUse ||= target.matches(TYPING) && !target.matches("select");
    this.report(target, target.dataset.input);
  }

  report(control, action) {
    const value = control.type === "checkbox" ? control.checked : control.value.slice(0, this.limit);
    const field = control.dataset.field?.split("|");
    if (action) this.send(action, field ? [...field, value] : value);
  }

  // Jupyter takes letters as commands: R changes a cell and X cuts it. So the board takes a letter
  // that was probably meant for it: one of its own keys just after it appears, or any letter while
  // the selected cell is off the screen. J and K are left alone, as they only move between cells.
  catchStrayKey(event) {
    const { key, target } = event;
    if (this.root.contains(target) || key === "Shift") return;
    const isLetter = /^[a-il-z0-9]$/i.test(key) && !(event.ctrlKey || event.metaKey || event.altKey);
    if (isLetter && target.matches(".jp-Cell, .jp-Notebook") && heightOnScreen(this.root) > 250) {
      const cell = target.querySelector(".jp-Cell.jp-mod-active") ?? target;
      if (heightOnScreen(cell) < 30 || (this.isNew && this.controlFor(key))) {
        this.home().focus({ preventScroll: true });
        this.keydown(event);
      }
    }
    this.isNew = false;
  }

  controlFor(key) {
    return (this.find(".gl-dialog") ?? this.page).querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
  }

  keydown(event) {
    const { key, target } = event;
    const command = event.ctrlKey || event.metaKey || event.altKey;
    if (!(command && key.toLowerCase() === "s")) event.stopImmediatePropagation();
    if (command || key === "Shift") return;
    this.device = "keyboard";
    if (key !== "Escape" && target.matches(TYPING)) return;

    const [dialog, control, cell] = [this.find(".gl-dialog"), this.controlFor(key), this.root.closest(".jp-Cell")];
    if (control) {
      if (!event.repeat) this.activate(control);
    } else if (key === "Escape" || (key === "Enter" && event.shiftKey)) {
      // Shift+Enter goes on to the next cell, without running this one again.
      target.blur();
      (key === "Enter" ? (cell?.nextElementSibling ?? cell) : cell)?.focus({ preventScroll: key === "Escape" });
    } else if (key in DIRECTIONS && !dialog && !target.matches("input, .gl-printed")) {
      this.focus(target.dataset.cell ? nearest(target, DIRECTIONS[key], this.all("[data-cell]")) : this.home());
    } else if ((key === "Enter" || key === " ") && !target.matches("summary, input")) {
      const resting = !dialog && (target === this.root || target.dataset.cell);
      const chosen = (resting && this.find("[data-primary]")) || target;
      if (!event.repeat && chosen.dataset.do) this.activate(chosen);
    } else {
      return;
    }
    event.preventDefault();
  }

  focusin({ target }) {
    this.lastCell = target.dataset.cell ?? this.lastCell;
    if (this.device !== "touch" && (this.device === "keyboard" || target.matches(":focus-visible"))) this.aimAt(target);
  }

  focusout({ target }) {
    target.inUse = false;
    if (this.device === "keyboard") this.aimAt(null);
  }

  pointerdown({ pointerType, target }) {
    this.device = pointerType === "touch" ? "touch" : "mouse";
    this.pressed = target.closest("[data-do], label:not(:has(select)), [type=range]");
    if (target.type === "range") target.inUse = true;
  }

  release() {
    if (this.pressed?.type === "range") this.pressed.inUse = false;
    this.pressed = this.isNew = null;
    if (this.overdue) setTimeout(() => this.paint()); // after the click
  }

  pointermove({ pointerType, target }) {
    if (pointerType !== "touch") this.aimAt(target.closest("[data-do]"));
  }

  pointerleave({ pointerType }) {
    if (pointerType !== "touch") this.aimAt(null);
  }
}

function heightOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const frame = element.closest(".jp-WindowedPanel-outer")?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
  return Math.min(bottom, frame.bottom) - Math.max(top, frame.top);
}

// The nearest cell in a direction. Going by geometry works for squares and hexes alike.
function nearest(from, [dx, dy], cells) {
  const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
  const [x0, y0] = middle(from.getBBox());
  const distance = (cell) => {
    const [x, y] = middle(cell.getBBox());
    const [along, across] = [(x - x0) * dx + (y - y0) * dy, Math.abs((x - x0) * dy + (y - y0) * dx)];
    // Among hexes, right leans up and left leans down, so that each undoes the other.
    return along > 1 && along > across ? along + across + 0.1 * dx * (y - y0) : Infinity;
  };
  return cells.reduce((a, b) => (distance(b) < distance(a) ? b : a), from);
}

// Patching may turn one control into another, and this tells them apart. The slider's buttons
// keep their purpose although their values change.
function purposeOf(element) {
  const { do: action, value, field } = element?.dataset ?? {};
  return [element?.nodeName, action, field, action === "go" ? element.ariaLabel : value].join();
}

// Nodes are changed in place, because replacing them would lose the keyboard's focus, and any
// click that is between its press and its release.
function patchChildren(node, wanted) {
  const [olds, news] = [[...node.childNodes], [...wanted.childNodes]];
  olds.slice(news.length).forEach((old) => old.remove());
  news.forEach((fresh, i) => (olds[i] ? patchNode(olds[i], fresh) : node.append(fresh)));
}

function patchNode(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || old.type !== fresh.type) return old.replaceWith(fresh);
  if (old.nodeType === Node.TEXT_NODE) return void (old.data = fresh.data);
  const { value, checked } = fresh;
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (!old.hasAttribute("data-preview")) patchChildren(old, fresh); // `showAim` fills that layer
  // Once touched, a field ignores its attributes. One that is being typed in or dragged is left alone.
  if (typeof value === "string" && old.matches(FIELDS) && !old.inUse) {
    if (old.value !== value) old.value = value;
    if (old.type === "checkbox") old.checked = checked;
  }
}

export default () => {
  const views = { count: 0 }; // one board may be displayed in several places
  return {
    render({ model, el }) {
      showFallback(model, el);
      const view = new BoardView(model, el, views);
      return () => view.close();
    },
  };
};
