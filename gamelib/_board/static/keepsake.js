// JupyterLab cannot show a saved widget once its kernel has gone. So a picture of the position is
// kept as one more output of the cell, which shows only when the board itself cannot.

const WIDGET = "application/vnd.jupyter.widget-view+json";
const KEEPSAKE_STYLE = `<style>
.jp-OutputArea:not(:has(.gl-root)) .gl-keepsake { display: block !important; }
.jp-OutputArea:has(.gl-keepsake):not(:has(.gl-root)) .jupyter-widgets:not(:has(*)) { display: none; }
</style>`;

function keep(notebook, { id, svg }) {
  const html =
    `${KEEPSAKE_STYLE}<div class="gl-keepsake" style="display: none">` +
    `<img alt="The board when last played" src="data:image/svg+xml;base64,${svg}">` +
    "<p>Run the cell again to play.</p></div>";
  const metadata = { gamelib: { board: id } };
  const output = { output_type: "display_data", data: { "text/html": html }, metadata };
  for (const { outputs } of notebook.cells) {
    const all = Array.from({ length: outputs?.length ?? 0 }, (_, i) => outputs.get(i));
    const kept = all.findIndex((old) => old.metadata.gamelib?.board === id);
    if (kept >= 0) outputs.set(kept, output);
    else if (all.some((old) => old.data[WIDGET]?.model_id === id)) outputs.add(output);
  }
}
