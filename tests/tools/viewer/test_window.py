"""`skyvale view` in a real window, under real key and pointer events."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab
from tools.viewer.viewing import PATIENCE_S, edit, require, save, until

import skyvale as sv

COMMAND = [sys.executable, "-m", "skyvale", "view"]
# Green on the right of straight ahead, blue once the camera has gone forward.
SKY = """shader_type sky;
uniform float red : hint_range(0.0, 1.0) = 0.0;
void sky() { COLOR = vec3(red, step(0.0, EYEDIR.x), step(POSITION.z, -0.5)); }
"""


class Desk:
    """An X server of our own, with no window manager, and one viewer at its top left."""

    def __init__(self, display, log):
        self.display, self.log = display, log
        self.env = {k: v for k, v in os.environ.items() if k != "WAYLAND_DISPLAY"}
        self.env["DISPLAY"] = display
        self.process = None

    def open(self, *arguments):
        with self.log.open("w") as stream:
            self.process = subprocess.Popen([*COMMAND, *arguments], env=self.env, stderr=stream)

    def do(self, words):
        command = ["xdotool", *words.split()]
        done = subprocess.run(command, env=self.env, check=True, text=True, capture_output=True)
        return done.stdout

    def wait_for(self, x, y, color):
        def shows():
            assert self.process.poll() is None, self.log.read_text()
            seen = ImageGrab.grab(xdisplay=self.display).getpixel((x, y))
            return np.abs(np.subtract(seen, color)).max() < 16

        until(shows, f"{color} at {x}, {y}")


@pytest.fixture
def desk(folder, tmp_path_factory):
    for tool in ("Xvfb", "xdotool"):
        require(shutil.which(tool), tool)
    require(importlib.util.find_spec("glfw"), "the viewer extra")
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        "-screen",
        "0",
        "800x480x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        desk = Desk(f":{int(server.stdout.readline())}", tmp_path_factory.mktemp("log") / "log")
        yield desk
        if desk.process:
            desk.process.kill()
            desk.process.wait()
        server.terminate()


def test_an_author_edits_tunes_moves_and_saves(desk):
    save("sky.gdshader", SKY.replace("vec3(red,", "vec3(1.0 - red,"))
    desk.open("sky.gdshader", "--size", "640x400")
    desk.wait_for(100, 200, (255, 0, 0))

    edit("sky.gdshader", "1.0 - red", "red")
    desk.wait_for(100, 200, (0, 0, 0))

    desk.do("mousemove 520 52 mousedown 1 mousemove 630 52")  # The slider, to its end.
    desk.wait_for(100, 200, (255, 0, 0))
    desk.do("mouseup 1 mousemove 300 200 mousedown 1 mousemove 280 200 mousemove 20 200")
    desk.wait_for(100, 200, (255, 255, 0))
    desk.do("mouseup 1 keydown w")
    desk.wait_for(100, 200, (255, 255, 255))
    desk.do("keyup w key c")
    desk.wait_for(100, 200, (255, 0, 0))

    edit("sky.gdshader", "vec3(red,", "vec3(rod,")
    desk.wait_for(280, 16, (54, 12, 12))  # The error's card, over the last good sky.
    until(lambda: "sky.gdshader:3:27: " in desk.log.read_text())
    desk.wait_for(100, 300, (255, 0, 0))
    edit("sky.gdshader", "vec3(rod,", "vec3(0.2158 * red,")
    desk.wait_for(100, 16, (128, 0, 0))

    window = desk.do("search --name sky.gdshader").split()[0]
    desk.do(f"windowsize {window} 780 460")
    desk.wait_for(100, 410, (128, 0, 0))

    desk.do("mousemove 100 100 key p key Return")
    until(Path("sky.png").exists)
    with Image.open("sky.png") as still:
        assert still.size == (450, 421)

    desk.do("keydown ctrl sleep 0.3 keydown s keyup ctrl keyup s")  # As a quick hand lets go.
    desk.wait_for(100, 400, (70, 0, 0))  # Dimmed behind the dialog.
    desk.do("type tuned.tres")
    desk.do("key Return")
    until(Path("tuned.tres").exists)
    assert sv.load_scene("tuned.tres").environment.sky.material.parameters == {"red": 1.0}

    desk.wait_for(100, 400, (128, 0, 0))
    desk.do("mousemove 700 52 mousedown 1 mousemove 500 52")
    desk.wait_for(100, 400, (0, 0, 0))
    desk.do("mouseup 1 key ctrl+q")
    assert desk.process.wait(PATIENCE_S) == 0
    assert desk.log.read_text().endswith("Tuned, and not saved: --set red=0.0\n")
    assert "Traceback" not in desk.log.read_text()


def test_with_opengl_alone_the_missing_driver_is_named(desk):
    desk.env |= dict.fromkeys(("VK_ICD_FILENAMES", "VK_DRIVER_FILES"), "no-driver.json")
    desk.open("flat.gdshader")
    assert desk.process.wait(PATIENCE_S) == 1
    assert "apt install mesa-vulkan-drivers" in desk.log.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_there_is_one_line(folder):
    require(importlib.util.find_spec("glfw"), "the viewer extra")
    env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "XDG_RUNTIME_DIR"}
    done = subprocess.run([*COMMAND, "flat.gdshader"], env=env, text=True, capture_output=True)
    assert done.returncode == 1
    assert done.stderr == "error: there is no display for a window; 'skyvale render' needs none\n"
