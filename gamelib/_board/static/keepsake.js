// Keeps the picture that follows a widget up to date (see keepsake.py). The kernel could update it
// too, but not once the page has been reloaded.

function keepPictures(model, el) {
  el.classList.add("gl-live");
  model.on("msg:custom", ({ keepsake }) => {
    const found = keepsake && keepsakeOf(model, keepsake.metadata.gamelib.widget);
    found?.cell.outputs.set(found.index, { output_type: "display_data", ...keepsake });
  });
}

// Only JupyterLab, and what is built on it, lets a widget see its notebook.
function keepsakeOf(model, id) {
  for (const cell of model.widget_manager?.context?.model?.cells ?? []) {
    for (let index = 0; index < (cell.outputs?.length ?? 0); index++) {
      if (cell.outputs.get(index).metadata.gamelib?.widget === id) return { cell, index };
    }
  }
}
