// The cell that a person is aiming at, by mouse, finger or keyboard, and its preview.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Cursor {
  constructor(root, previews) {
    this.root = root;
    this.previews = previews; // gives each move's markup
    this.aim = null; // the cell whose move is previewed
    this.placed = null; // a move that the kernel has yet to answer
    this.name = null; // where the keyboard last was
  }

  cells() {
    return [...this.root.querySelectorAll("[data-cell]")];
  }

  // The board is a single tab stop: a hint if there is one, or else where the keyboard last was.
  home() {
    const own = [...this.root.querySelectorAll("[data-own]")];
    return (
      own.find((cell) => "hinted" in cell.dataset) ??
      own.find((cell) => cell.dataset.cell === this.name) ??
      own.find((cell) => "legal" in cell.dataset) ??
      own[0]
    );
  }

  aimAt(cell) {
    if (cell === this.aim) return;
    this.aim = cell;
    this.show();
  }

  show() {
    const home = this.home();
    for (const stop of this.root.querySelectorAll('[data-cell][tabindex="0"]')) {
      if (stop !== home) stop.tabIndex = -1;
    }
    if (home) home.tabIndex = 0;

    const layer = this.root.querySelector("[data-preview]");
    if (!layer) return;
    const move = this.placed ?? (this.aim?.isConnected ? this.aim.dataset.move : undefined);
    const markup = this.previews()[move] ?? "";
    if (layer.markup !== markup) layer.innerHTML = layer.markup = markup;
    layer.setAttribute("class", this.placed ? "gl-placed" : markup ? "gl-aimed" : "");
    layer.dataset.preview = markup ? move : "";
    layer.previousSibling.style.display = markup ? "none" : ""; // the hint gives way
  }

  // A legal move's preview turns solid at once, and stands in until the kernel answers.
  place(cell) {
    const { move } = cell.dataset;
    if (this.placed || !this.root.querySelector(`[data-legal][data-move="${CSS.escape(move)}"]`)) return;
    this.placed = move;
    this.show();
  }

  lift() {
    this.placed = null;
    this.show();
  }

  // Go to the nearest cell that way. Going by geometry serves squares and hexes alike.
  step(from, key) {
    const [dx, dy] = DIRECTIONS[key];
    const [x0, y0] = middleOf(from);
    const distance = (cell) => {
      const [x, y] = middleOf(cell);
      const along = (x - x0) * dx + (y - y0) * dy;
      const across = Math.abs((x - x0) * dy + (y - y0) * dx);
      // Among hexes, right leans up and left leans down, so that each undoes the other.
      return along > 1 && along > across ? along + across + 0.1 * dx * (y - y0) : Infinity;
    };
    return this.cells().reduce((a, b) => (distance(b) < distance(a) ? b : a), from);
  }
}

function middleOf(cell) {
  const { x, y, width, height } = cell.getBBox();
  return [x + width / 2, y + height / 2];
}
