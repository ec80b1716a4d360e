"""A widget that leaves its last picture behind.

A saved widget is only an error message once its kernel has gone, and an exported one is blank
without a network. So a second output follows it, with a picture that shows whenever it cannot.
"""

from pathlib import Path
from typing import Any

import anywidget
from IPython.display import publish_display_data

#: A subclass puts this before its own script, whose `render` calls `keepPictures(model, el)`.
SCRIPT = (Path(__file__).with_name("static") / "keepsake.js").read_text(encoding="utf-8")

# JupyterLab's class for an output, which nbconvert uses too, and that of its classic template.
_OUTPUT = ":is(.jp-OutputArea-child, .output_area)"
_STYLE = f"""<style>
{_OUTPUT} .gl-keepsake {{ display: block !important; }}
{_OUTPUT}:has(.gl-live) + {_OUTPUT}:has(.gl-keepsake),
{_OUTPUT}:not(:has(.gl-live)):has(+ {_OUTPUT} .gl-keepsake),
.gl-keepsake > p:last-child:not(.lm-Widget *) {{ display: none !important; }}
</style>"""


class Keepsake(anywidget.AnyWidget):  # type: ignore[misc]
    _invitation = "Run the cell again to use its controls."

    def _last_picture(self) -> str:
        """HTML, such as an `<img>`, that needs nothing but itself."""
        raise NotImplementedError

    def _keep(self) -> None:
        """Bring the picture in the notebook up to date."""
        self.send({"keepsake": self._keepsake()})

    def _keepsake(self) -> dict[str, Any]:
        content = f"{self._last_picture()}<p>{self._invitation}</p>"
        html = f'{_STYLE}<div class="gl-keepsake" style="display: none">{content}</div>'
        return {"data": {"text/html": html}, "metadata": {"gamelib": {"widget": self.model_id}}}

    def _ipython_display_(self, **_: object) -> None:
        publish_display_data(*self._repr_mimebundle_())  # type: ignore[no-untyped-call]
        publish_display_data(**self._keepsake())  # type: ignore[no-untyped-call]
