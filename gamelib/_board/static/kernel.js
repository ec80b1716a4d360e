// The line to the kernel, and the game that the browser keeps in case the kernel is lost.

const PATIENCE = 4000; // milliseconds without an answer before saying so
const WIDGET = "application/vnd.jupyter.widget-view+json";
const GONE = "This board’s kernel has gone. Run the cell again to play on.";
const SILENT = "The kernel is busy or gone. If no cell is running, run the cell again to play on.";
const views = {}; // how many each board has

class Kernel {
  // `news` hears of trouble, and hears "" when the kernel has answered.
  constructor(model, news) {
    this.model = model;
    this.news = news;
    this.later = {};
    const lab = model.widget_manager?.context; // only in JupyterLab
    this.session = lab?.sessionContext;
    const cell = findOutput(model, ({ data }) => data[WIDGET]?.model_id === model.get("_id"))?.cell.id;
    this.slot = ["gamelib 1", lab?.path ?? location.pathname, cell, model.get("_origin")].join("|");
    model.on("msg:custom", (answer) => this.answered(answer));
    model.on("comm_live_update", () => this.mourn()); // a restart
    this.session?.kernelChanged.connect(this.mourn, this); // a shutdown
    const kept = this.store((storage) => JSON.parse(storage.getItem(this.slot)));
    if (kept) this.post({ do: "offer", value: kept });
    this.countViews(+1);
  }

  close() {
    this.countViews(-1);
    [this.timer, ...Object.values(this.later)].forEach(clearTimeout);
    this.session?.kernelChanged.disconnect(this.mourn, this);
  }

  countViews(change) {
    const id = this.model.get("_id");
    views[id] = (views[id] ?? 0) + change;
    this.post({ do: "on_page", value: views[id] > 0 });
  }

  send(action, value, serial) {
    this.timer ??= setTimeout(() => this.dead || this.news(SILENT), PATIENCE);
    this.post({ do: action, value, serial });
    this.wantsFile ||= action === "download" || action === "export";
  }

  post(message) {
    try {
      if (!this.dead) this.model.send(message);
    } catch {
      this.mourn(); // the channel to the kernel has closed
    }
  }

  postLater(action, delay) {
    clearTimeout(this.later[action]);
    this.later[action] = setTimeout(() => this.post({ do: action }), delay);
  }

  // What follows from a new page, but need not hold up its painting.
  painted({ serial, mayPrint }) {
    this.heard();
    clearInterval(this.later.refresh);
    if (mayPrint !== undefined) this.later.refresh = setInterval(() => this.post({ do: "refresh" }), 700);
    if (serial === this.serial) return;
    this.serial = serial;
    this.postLater("settle", 80);
    if (this.session) this.postLater("keepsake", 700);
  }

  answered(answer) {
    const { unfinished } = answer;
    if (unfinished?.record) this.store((storage) => storage.setItem(this.slot, JSON.stringify(unfinished)));
    else if (unfinished) this.store((storage) => storage.removeItem(this.slot));
    if (!("download" in answer)) return;
    this.heard();
    // Every view of a board hears the answer; only the one that asked should download.
    if (answer.download && this.wantsFile) download(answer.download);
    if (answer.download) this.wantsFile = false;
  }

  store(use) {
    try {
      return use(localStorage);
    } catch {
      return null; // a browser may refuse storage, or have no room
    }
  }

  heard() {
    clearTimeout(this.timer);
    this.timer = null;
    if (!this.dead) this.news("");
  }

  mourn() {
    this.dead = true;
    this.news(GONE);
  }
}
