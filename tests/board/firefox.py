"""Just enough WebDriver BiDi to drive a stock Firefox, which Playwright cannot."""

import contextlib
import itertools
import json
import re
import shutil
import subprocess
import time

import psutil
import websocket

from tests.board.lab import kill_with_children

FIREFOX = next(filter(None, map(shutil.which, ["firefox-esr", "firefox"])), None)
KEYS = {"Shift": "\ue008", "Enter": "\ue007", "Escape": "\ue00c", "Right": "\ue014"}
PATIENCE = 120


@contextlib.contextmanager
def open_firefox(folder):
    profile, log = folder / ".firefox", folder / ".firefox.log"
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("network.dns.disabled", true);')  # loopback only
    command = [FIREFOX, "--headless", "--no-remote", "--remote-debugging-port=0"]
    with log.open("w") as output:
        process = psutil.Popen(
            [*command, "--profile", profile], stdout=output, stderr=subprocess.STDOUT
        )
    try:
        deadline = time.monotonic() + PATIENCE
        while not (address := re.search(r"ws://127\.0\.0\.1:\d+(?=\s)", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        socket = websocket.create_connection(
            f"{address[0]}/session", timeout=PATIENCE, suppress_origin=True
        )
        with contextlib.closing(socket):
            yield Firefox(socket)
    finally:
        kill_with_children(process)


class Firefox:
    def __init__(self, socket):
        self._socket, self._numbers = socket, itertools.count(1)
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]
        self.call("browsingContext.setViewport", viewport={"width": 1366, "height": 768})

    def _call(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            continue
        assert reply["type"] == "success", reply
        return reply["result"]

    def call(self, method, **parameters):
        return self._call(method, context=self._tab, **parameters)

    def value(self, script):
        wrapped = f"Promise.resolve({script}).then(value => JSON.stringify(value ?? null))"
        target = {"context": self._tab}
        reply = self._call("script.evaluate", expression=wrapped, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def wait(self, script):
        deadline = time.monotonic() + PATIENCE
        while not self.value(f"Boolean({script})"):
            assert time.monotonic() < deadline, script
            time.sleep(0.1)

    def box(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        self.wait(f"{element}?.getBoundingClientRect().width")
        return self.value(f"{element}.getBoundingClientRect()")

    def click(self, selector):
        box = self.box(selector)
        x, y = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *press])

    def press(self, *chords):
        for chord in chords:
            keys = [KEYS.get(key, key) for key in chord.split("+")]
            self._act("key", [{"type": t, "value": k} for t in ("keyDown", "keyUp") for k in keys])

    def _act(self, device, actions):
        self.call(
            "input.performActions", actions=[{"type": device, "id": device, "actions": actions}]
        )
