// Paints what the kernel sends, and reports what the person does. It knows nothing of any game.

// Clicking these twice means twice. After any other, the second half of a double click would land
// on whatever the first brought up, so it is dropped.
const REPEATABLE = new Set(["go", "undo", "redo", "step", "tool"]);
const DOUBLE_TAP = 350;
const TYPING = "input:not([type=range], [type=checkbox]), select, textarea";

class BoardView {
  constructor(model, el) {
    this.model = model;
    el.classList.add("gl-host");
    this.root = el.appendChild(document.createElement("div"));
    this.root.className = "gl-root";
    this.root.tabIndex = -1; // so that a click anywhere in the board brings the keys here
    this.root.innerHTML = '<div class="gl-alert" role="alert"></div><div></div><div class="gl-sheets"></div>';
    [this.alert, this.page, this.sheets] = this.root.children;
    this.cursor = new Cursor(this.root, () => model.get("_previews"));
    this.kernel = new Kernel(model, (text) => this.warn(text));
    this.lastClick = { time: -Infinity };
    this.device = "mouse";

    this.closing = new AbortController();
    const events = ["click", "change", "input", "keydown", "focusin", "focusout"];
    for (const type of [...events, "pointerdown", "pointerover", "pointerleave"]) {
      this.root.addEventListener(type, (event) => this[type](event));
    }
    for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
      addEventListener(type, () => this.release(), { capture: true, signal: this.closing.signal });
    }
    model.on("change:_page", () => this.paint());
    model.on("change:_sheets", () => patch(this.sheets, model.get("_sheets")));
    patch(this.sheets, model.get("_sheets"));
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

  warn(text) {
    this.cursor.lift();
    if (this.alert.textContent !== text) this.alert.textContent = text;
    this.root.classList.toggle("gl-dead", text === GONE);
  }

  // Painting

  paint() {
    // Nothing moves between the press of a control and its release, or the click could miss.
    this.overdue = Boolean(this.pressed) && !this.pressed.matches(FIELDS);
    if (this.overdue) return;
    const focused = this.root.contains(document.activeElement) ? document.activeElement : null;
    const purpose = purposeOf(focused);
    const hadDialog = this.find(".gl-dialog");
    patch(this.page, this.model.get("_page"));
    this.kernel.painted(this.page.firstElementChild.dataset);
    if (focused) this.keepFocus(focused, purpose, hadDialog);
    this.followTheGame();
  }

  keepFocus(focused, purpose, hadDialog) {
    const lost = !focused.isConnected || purposeOf(focused) !== purpose;
    const dialog = this.find(".gl-dialog-body");
    if (dialog) {
      if (lost || !hadDialog) this.focus((hadDialog && this.controlFor(purpose)) || dialog);
    } else if (hadDialog || (focused.dataset.cell && (lost || this.shouldFollow(focused)))) {
      this.focus(this.home());
    } else if (lost) {
      this.focus(this.controlFor(purpose) ?? this.home());
    }
  }

  controlFor(purpose) {
    return [...this.page.querySelectorAll("button, input, select")].find((e) => purposeOf(e) === purpose);
  }

  home() {
    return this.cursor.home() ?? this.find(".gl-tray button") ?? this.root;
  }

  focus(element) {
    element.focus({ preventScroll: true });
    if (this.device === "keyboard") element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // The keyboard follows the turn to another board, and goes once to a hint.
  shouldFollow(cell) {
    const hint = this.find("[data-hinted]")?.dataset.move;
    const fresh = hint && hint !== this.hint;
    this.hint = hint;
    return fresh || (this.find("[data-waiting]") && !("own" in cell.dataset));
  }

  followTheGame() {
    const leaf = this.find(".gl-leaf");
    const current = leaf?.querySelector("[aria-current=true]");
    if (leaf) leaf.scrollTop = current ? current.offsetTop - leaf.clientHeight / 2 : 0;
    const pan = this.find(".gl-pan");
    if (pan?.clientWidth && pan.dataset.seat !== this.seat) {
      this.seat = pan.dataset.seat;
      pan.scrollLeft = Number(this.seat ?? 0) && pan.scrollWidth;
    }
  }

  // A board that appears in the cell which is being looked at comes wholly into view.
  arrive() {
    if (!this.page.offsetHeight) return;
    this.arrival.disconnect();
    this.followTheGame();
    const { top, bottom } = (this.root.closest(".jp-Cell") ?? this.root).getBoundingClientRect();
    if (top < innerHeight && bottom > 0) this.page.scrollIntoView({ block: "nearest" });
  }

  // Events

  send(action, value) {
    this.kernel.send(action, value, Number(this.page.firstElementChild.dataset.serial));
  }

  activate(control) {
    const { do: action, value, field, withText } = control.dataset;
    if (control.ariaDisabled === "true" || this.kernel.dead) return;
    if (action === "expand") {
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen?.();
    } else if (action === "choose-file") {
      this.find("[type=file]").click();
    } else if (withText !== undefined) {
      this.send(action, this.textOf(this.find("textarea")));
    } else {
      this.send(action, field ? field.split("|") : value);
      if (action === "cell") this.cursor.place(control);
    }
  }

  // One letter past the limit is enough for the kernel to refuse a text.
  textOf(field) {
    return field.value.slice(0, Number(this.find("[type=file]")?.dataset.limit ?? Infinity) + 1);
  }

  click(event) {
    const control = event.target.closest("[data-do]");
    if (!control) return;
    const { do: action, move } = control.dataset;
    const touch = this.device === "touch";
    if (touch && move && this.cursor.aim !== control && this.find("[data-confirm]")) {
      this.lastClick = { time: -Infinity };
      this.root.classList.toggle("gl-confirming", "legal" in control.dataset);
      return this.cursor.aimAt(control); // a finger cannot hover, so its first tap previews
    }
    const { time, x, y, once } = this.lastClick;
    const sameSpot = Math.hypot(event.clientX - x, event.clientY - y) < 20;
    if (once && (touch ? sameSpot && event.timeStamp - time < DOUBLE_TAP : event.detail > 1)) return;
    this.lastClick = { time: event.timeStamp, x: event.clientX, y: event.clientY, once: !REPEATABLE.has(action) };
    this.activate(control);
    if (touch && action !== "tool") {
      this.root.classList.remove("gl-confirming");
      this.cursor.aimAt(null);
    }
  }

  async change({ target }) {
    if (target.type === "file" && target.files.length) this.send("open", await chosenFile(target));
    this.report(target, target.dataset.change);
  }

  input({ target }) {
    target.inUse ||= target.matches(TYPING) && !target.matches("select");
    this.report(target, target.dataset.input);
  }

  report(control, action) {
    const value = control.type === "checkbox" ? control.checked : this.textOf(control);
    const field = control.dataset.field?.split("|");
    if (action) this.send(action, field ? [...field, value] : value);
  }

  keydown(event) {
    const { key, target } = event;
    const command = event.ctrlKey || event.metaKey || event.altKey;
    // The notebook takes letters as commands, and Shift+Enter would run the cell again.
    if (!(command && key.toLowerCase() === "s")) event.stopPropagation();
    if (command || key === "Shift") return;
    this.device = "keyboard";
    if (key !== "Escape" && target.matches(TYPING)) return;

    const scope = this.find(".gl-dialog") ?? this.page;
    const resting = target === this.root || target.dataset.cell;
    if (key in DIRECTIONS) {
      if (scope !== this.page || target.matches("input, .gl-printed")) return;
      this.focus(target.dataset.cell ? this.cursor.step(target, key) : this.home());
    } else if (key === "Enter" || key === " ") {
      if (target.matches("summary, input")) return;
      const control = (resting && scope.querySelector("[data-primary]")) || target;
      if (!event.repeat && !event.shiftKey && control.dataset.do) this.activate(control);
    } else {
      const control = scope.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
      if (!control) return;
      if (!event.repeat) this.activate(control);
    }
    event.preventDefault();
  }

  focusin({ target }) {
    if (!target.dataset.cell) return;
    this.cursor.name = target.dataset.cell;
    if (target.matches(":focus-visible") || this.device === "keyboard") this.cursor.aimAt(target);
  }

  focusout({ target }) {
    target.inUse = false;
    if (this.device === "keyboard") this.cursor.aimAt(null);
  }

  pointerdown({ pointerType, target }) {
    this.device = pointerType === "touch" ? "touch" : "mouse";
    this.pressed = target.closest("[data-do], label:not(:has(select)), [type=range]");
    if (target.type === "range") target.inUse = true;
  }

  release() {
    if (this.pressed?.type === "range") this.pressed.inUse = false;
    this.pressed = null;
    if (this.overdue) setTimeout(() => this.paint()); // after the click
  }

  pointerover({ pointerType, target }) {
    if (pointerType !== "touch") this.cursor.aimAt(target.closest("[data-cell]"));
  }

  pointerleave({ pointerType }) {
    if (pointerType !== "touch") this.cursor.aimAt(null);
  }
}

// Patching may turn one control into another. The slider's buttons change only their values.
function purposeOf(element) {
  const { do: action, value, field } = element?.dataset ?? {};
  return [element?.nodeName, action, field, action === "go" ? element.ariaLabel : value].join();
}

export default {
  render({ model, el }) {
    keepPictures(model, el);
    const view = new BoardView(model, el);
    return () => view.close();
  },
};
