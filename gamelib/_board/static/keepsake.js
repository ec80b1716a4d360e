// Keeps the picture that follows a widget up to date (see keepsake.py). The kernel could update it
// too, but not once the page has been reloaded.

function keepPictures(model, el) {
  el.classList.add("gl-live");
  model.on("msg:custom", ({ keepsake }) => {
    const id = keepsake?.metadata.gamelib.widget;
    const found = id && findOutput(model, ({ metadata }) => metadata.gamelib?.widget === id);
    found?.cell.outputs.set(found.index, { output_type: "display_data", ...keepsake });
  });
}

// Only JupyterLab, and what is built on it, lets a widget see its notebook.
function findOutput(model, isWanted) {
  const cells = model.widget_manager?.context?.model?.cells ?? [];
  for (let place = 0; place < cells.length; place++) {
    const cell = cells.get(place); // JupyterLab 3's list is not iterable
    for (let index = 0; index < (cell.outputs?.length ?? 0); index++) {
      if (isWanted(cell.outputs.get(index))) return { cell, index };
    }
  }
}
