// Paints what the kernel sends, and reports what the person does. It knows nothing of any game.

const MOVES = new Set(["cell", "move", "roll", "rematch", "start"]);
const PATIENCE = 4000; // milliseconds without an answer before saying so
const DOUBLE_TAP = 350;
const GONE = "This board’s kernel has gone. Run the cell again to play.";
const SILENT = "The kernel is busy or gone. If no cell is running, run the cell again to play.";

class BoardView {
  constructor(model, el) {
    this.model = model;
    this.lab = model.widget_manager?.context; // only in JupyterLab
    this.notebook = this.lab?.model;
    this.root = el.appendChild(document.createElement("div"));
    this.root.className = "gl-root";
    this.root.innerHTML = '<div class="gl-alert" role="alert"></div><div></div><div></div>';
    [this.alert, this.page, this.sheets] = this.root.children;
    this.sheets.className = "gl-sheets";
    this.cursor = new Cursor(this.root);
    this.lastMove = -Infinity; // when the last click was, if it made a move
    this.device = "mouse";
    this.later = [];

    const events = ["click", "change", "input", "keydown", "focusin", "focusout"];
    for (const type of [...events, "pointerdown", "pointerover", "pointerleave"]) {
      this.root.addEventListener(type, (event) => this[type](event));
    }
    model.on("change:_page", () => this.paint());
    model.on("change:_sheets", () => patch(this.sheets, model.get("_sheets")));
    model.on("msg:custom", (answer) => this.answered(answer));
    model.on("comm_live_update", () => this.mourn()); // a restart
    this.lab?.sessionContext?.kernelChanged.connect(this.mourn, this); // a shutdown
    patch(this.sheets, model.get("_sheets"));
    this.paint();
    requestAnimationFrame(() => this.showCurrentMove()); // by then it is on the page
  }

  close() {
    [this.timer, ...this.later].forEach(clearTimeout);
    this.lab?.sessionContext?.kernelChanged.disconnect(this.mourn, this);
  }

  find(selector) {
    return this.page.querySelector(selector);
  }

  paint() {
    const focused = this.root.contains(document.activeElement) ? document.activeElement : null;
    const purpose = focused?.dataset.do;
    const hadDialog = this.find(".gl-dialog");
    patch(this.page, this.model.get("_page"));
    this.cursor.show();
    this.showCurrentMove();
    this.followUp();
    this.heard();
    if (!focused) return;
    const lost = !focused.isConnected || focused.dataset.do !== purpose;
    const dialog = this.find(".gl-dialog-body");
    if (dialog) {
      if (lost || !hadDialog) dialog.focus({ preventScroll: true });
    } else if (lost || hadDialog || (purpose === "cell" && this.shouldFollow(focused))) {
      const home = this.cursor.home() ?? this.find(".gl-tray button, [data-do=undo]");
      home?.focus({ preventScroll: true });
    }
  }

  // The keyboard follows the turn to another board, and goes once to a hint.
  shouldFollow(cell) {
    const hint = this.find("[data-hinted]")?.dataset.move;
    const fresh = hint && hint !== this.hint;
    this.hint = hint;
    return fresh || (this.find("[data-waiting]") && !("own" in cell.dataset));
  }

  showCurrentMove() {
    const leaf = this.find(".gl-leaf");
    const current = leaf?.querySelector("[aria-current=true]");
    if (leaf) leaf.scrollTop = current ? current.offsetTop - leaf.clientHeight / 2 : 0;
  }

  // The kernel

  send(action, value) {
    const serial = Number(this.page.firstElementChild.dataset.serial);
    this.timer ??= setTimeout(() => this.warn(SILENT), PATIENCE);
    this.post({ do: action, value, serial });
    this.asked = action;
  }

  post(message) {
    try {
      if (!this.dead) this.model.send(message);
    } catch {
      this.mourn(); // the channel to the kernel has closed
    }
  }

  // What follows from a new position, but need not hold up its painting.
  followUp() {
    const { serial } = this.page.firstElementChild.dataset;
    if (serial === this.followed) return;
    this.followed = serial;
    this.later.forEach(clearTimeout);
    const ask = (what, delay) => setTimeout(() => this.post({ do: what }), delay);
    this.later = [ask("sheets", 100), this.notebook?.cells && ask("keepsake", 1000)];
  }

  answered(answer) {
    if (answer.keepsake) return;
    this.heard();
    // Every view of a board hears the answer; only the one that asked should download.
    if (answer.download && this.asked === "download") download(answer.download);
  }

  heard() {
    clearTimeout(this.timer);
    this.timer = null;
    this.cursor.lift();
    this.warn("");
  }

  mourn() {
    this.dead = true;
    this.cursor.lift();
    this.warn(GONE);
  }

  warn(text) {
    this.alert.textContent = this.dead ? GONE : text;
    this.root.classList.toggle("gl-dead", Boolean(this.dead));
  }

  // Events

  activate(control) {
    const { do: action, value, field } = control.dataset;
    if (control.ariaDisabled === "true" || this.dead) return;
    if (action === "expand") {
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen?.();
    } else if (action === "choose-file") {
      this.find("[type=file]").click();
    } else if (action === "load") {
      const limit = Number(this.find("[type=file]").dataset.limit);
      this.send(action, this.find("textarea").value.slice(0, limit + 1));
    } else {
      if (action === "cell") this.cursor.place(control);
      this.send(action, field ? field.split("|") : value);
    }
  }

  click(event) {
    const control = event.target.closest("[data-do]");
    if (!control) return;
    const touch = this.device === "touch";
    const unseen = control.dataset.move && this.cursor.aim !== control;
    if (touch && unseen && this.find("[data-confirm]")) {
      this.lastMove = -Infinity;
      return this.cursor.aimAt(control); // a finger cannot hover, so its first tap previews
    }
    // The second half of a double click would land on the next position, so it is dropped.
    const since = event.timeStamp - this.lastMove;
    const again = touch ? since < DOUBLE_TAP && this.lastControl === control : event.detail > 1;
    const isMove = MOVES.has(control.dataset.do);
    if (again && since < Infinity) return;
    this.lastMove = isMove ? event.timeStamp : -Infinity;
    this.lastControl = control;
    this.activate(control);
    if (touch && isMove) this.cursor.aimAt(null);
  }

  async change({ target }) {
    const { change: action, field } = target.dataset;
    if (target.type === "file" && target.files.length) this.send("open", await chosenFile(target));
    if (!field) return;
    const value = target.type === "checkbox" ? target.checked : target.value;
    this.send(action, [...field.split("|"), value]);
  }

  input({ target }) {
    if (target.type === "range") this.send(target.dataset.change, target.value);
  }

  keydown(event) {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.shiftKey && key === "Enter") return; // it runs the cell
    event.stopPropagation(); // or the notebook would take letters as its own commands
    this.device = "keyboard";
    if (key !== "Escape" && target.matches("input:not([type=range]), select, textarea")) return;

    if (target.dataset.cell && key in DIRECTIONS) {
      this.cursor.step(target, key);
    } else if (key === "Enter" || key === " ") {
      if (target.matches("summary")) return;
      const control = (target.dataset.cell && this.find("[data-primary]")) || target;
      if (!event.repeat && control.dataset.do) this.activate(control);
    } else {
      const scope = this.find(".gl-dialog") ?? this.page;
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

  focusout() {
    if (this.device === "keyboard") this.cursor.aimAt(null);
  }

  pointerdown(event) {
    this.device = event.pointerType === "touch" ? "touch" : "mouse";
    this.root.classList.toggle("gl-touch", this.device === "touch");
  }

  pointerover({ pointerType, target }) {
    if (pointerType !== "touch") this.cursor.aimAt(target.closest("[data-cell]"));
  }

  pointerleave({ pointerType }) {
    if (pointerType !== "touch") this.cursor.aimAt(null);
  }
}

export default {
  render({ model, el }) {
    keepPictures(model, el);
    const view = new BoardView(model, el);
    return () => view.close();
  },
};
