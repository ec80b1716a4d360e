// The cell that a person is aiming at, by mouse, finger or keyboard, and its preview.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Cursor {
  constructor(root) {
    this.root = root;
    this.aim = null; // the cell whose move is previewed
    this.name = null; // where the keyboard last was
  }

  cells() {
    return [...this.root.querySelectorAll("[data-cell]")];
  }

  // The board is a single tab stop: a hint if there is one, or else where the keyboard last was.
  home() {
    const own = this.cells().filter((cell) => "own" in cell.dataset);
    return (
      own.find((cell) => "hinted" in cell.dataset) ??
      own.find((cell) => cell.dataset.cell === this.name) ??
      own.find((cell) => "legal" in cell.dataset) ??
      own[0]
    );
  }

  aimAt(cell) {
    this.aim = cell;
    this.show();
  }

  show() {
    const move = this.aim?.isConnected ? this.aim.dataset.move : undefined;
    for (const ghost of this.root.querySelectorAll("[data-ghost]")) {
      ghost.classList.toggle("gl-aimed", ghost.dataset.ghost === move);
    }
    this.root.classList.toggle("gl-aiming", Boolean(move) && "legal" in this.aim.dataset);
    const home = this.home();
    for (const cell of this.cells()) {
      if ((cell.tabIndex === 0) !== (cell === home)) cell.tabIndex = cell === home ? 0 : -1;
    }
  }

  // A legal move's preview turns solid at once, and stands in until the kernel answers.
  place(cell) {
    const move = CSS.escape(cell.dataset.move ?? "");
    const legal = this.root.querySelector(`[data-legal][data-move="${move}"]`);
    if (!legal || this.root.querySelector(".gl-placed")) return;
    this.root.querySelector(`[data-ghost="${move}"]`)?.classList.add("gl-placed");
  }

  lift() {
    this.root.querySelector(".gl-placed")?.classList.remove("gl-placed");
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
    const nearest = this.cells().reduce((a, b) => (distance(b) < distance(a) ? b : a), from);
    nearest.focus({ preventScroll: true });
  }
}

function middleOf(cell) {
  const { x, y, width, height } = cell.getBBox();
  return [x + width / 2, y + height / 2];
}
