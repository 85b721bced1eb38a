"""Real Chromium, on saved files and on running marimo lessons. The oracle is NumPy."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

import gelfand as gf

LESSONS = Path(__file__).parents[3] / "examples"
NAMES = ("<b>a</b> & b_1 $x$ \\alpha", "</script>身長 &amp; %{y}")


def opened(page, figure, folder):
    page.goto(figure.save(folder / "figure.html").as_uri())
    page.wait_for_selector("dd")
    return page.locator(".gelfand-figure")


def drawn(figure, wanted):
    """The points of the first trace on the screen that passes a test written in JavaScript."""
    found = f"plot => plot.data.filter(t => {wanted}).map(t => [t.x, t.y, t.z].filter(Boolean))[0]"
    return np.array(figure.locator(".plot").evaluate(found), dtype=float).T


def assert_line_fits(figure, points):
    ends = drawn(figure, "t.name == 'fitted line'")
    slope, intercept = np.polyfit(*points.T, 1)
    assert ends[:, 1] == pytest.approx(slope * ends[:, 0] + intercept, abs=1e-9)
    printed = figure.locator("dl div", has_text="slope").locator("dd").inner_text()
    assert float(printed.replace("−", "-")) == pytest.approx(slope, rel=1e-3)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_slider_refits_the_line_in_a_saved_file_and_names_show_as_typed(page, tmp_path):
    points = np.array([[0, 1], [1, 3], [2, 2], [3, 9], [4, 4], [5, 0.0]])
    figure = opened(page, gf.figures.variance_squares(*points.T, names=NAMES), tmp_path)
    assert_line_fits(figure, points - points.mean(axis=0))
    before = figure.locator("dl").inner_text()
    slider = figure.locator("input[name=N]")
    slider.press("ArrowLeft")
    slider.press("ArrowLeft")
    until(lambda: figure.locator("output").inner_text() == "4")
    assert figure.locator("dl").inner_text() != before
    assert_line_fits(figure, points[:4] - points[:4].mean(axis=0))
    titles = [figure.locator(f".{axis}title").text_content() for axis in "xy"]
    assert titles == [f"{name} − mean" for name in NAMES]
    assert page.refused == page.errors == []


def test_squares_look_square_in_unlike_units(page, tmp_path):
    x, y = [1e6, 2e6, 4e6, 5e6], [0.001, 0.004, 0.002, 0.006]
    figure = opened(page, gf.figures.rss_slice(x, y), tmp_path)
    boxes = [bar.bounding_box() for bar in figure.locator(".bars path").all()]
    assert len(boxes) == 4
    for box in boxes:
        assert box["width"] == pytest.approx(box["height"], abs=1.5) and box["width"] > 10


def test_a_saved_surface_turns_and_stays_turned(page, tmp_path):
    figure = opened(page, gf.figures.rss_surface([0, 1, 2, 3], [1, 3, 2, 5]), tmp_path)

    def eye():
        camera = figure.locator(".plot").evaluate("p => p._fullLayout.scene2._scene.getCamera()")
        return np.array(list(camera["eye"].values()))

    start, box = eye(), figure.locator("#scene2").bounding_box()
    middle = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
    drag(page, middle, (80, 0))
    until(lambda: np.linalg.norm(eye() - start) > 0.3)
    figure.locator("input").press("ArrowLeft")
    until(lambda: figure.locator("output").inner_text() == "3")
    assert np.linalg.norm(eye() - start) > 0.3
    assert page.refused == page.errors == []


def drag(page, start, pixels):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*np.add(start, pixels), steps=5)
    page.mouse.up()


def drag_handle(page, figure, handle, pixels):
    """Drag with the mouse, and wait until Python has put the handle under it."""
    plot = figure.locator(".plot")
    plot.scroll_into_view_if_needed()

    def place():
        return np.array(plot.evaluate("plot => plot.handlePixels()")[handle])

    start = place()
    drag(page, start, pixels)
    until(lambda: np.abs(place() - start - pixels).max() < 1.5)


@contextmanager
def running(lesson, folder):
    """The address of a marimo server for this lesson."""
    pytest.importorskip("marimo")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = ["--headless", "--no-token", "--host", "127.0.0.1", "--port", str(port)]
    home = {f"XDG_{kind}_HOME": str(folder) for kind in ("CONFIG", "STATE", "CACHE")}
    quiet = {"MARIMO_SKIP_UPDATE_CHECK": "1", "MARIMO_SERVER_SKIP_UPDATE_CHECK": "1"}
    command = [sys.executable, "-m", "marimo", "run", str(lesson), *options]
    with subprocess.Popen(command, env=os.environ | home | quiet) as server:
        try:
            until(lambda: server.poll() is not None or is_listening(port))
            assert server.poll() is None
            yield f"127.0.0.1:{port}"
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def shown_in(page, title):
    figure = page.locator(".gelfand-figure", has_text=title).first
    figure.locator("dd").first.wait_for()
    return figure


def check_dragging_the_line(page):
    figure = shown_in(page, "The line follows its data")
    before = drawn(figure, "t.mode == 'markers'")
    drag_handle(page, figure, 1, (30, -90))
    after = drawn(figure, "t.mode == 'markers'")
    assert np.flatnonzero((after != before).any(axis=1)).tolist() == [1]
    assert (after[1] > before[1]).all()
    assert_line_fits(figure, after)

    drag_handle(page, figure, -1, (-40, 25))
    shifted = drawn(figure, "t.mode == 'markers'")
    assert np.ptp(shifted - after, axis=0) == pytest.approx(0, abs=1e-9)
    assert (shifted < after).all()
    assert_line_fits(figure, shifted)


def check_dragging_y(page):
    figure = shown_in(page, "N = 3 and D = 2")
    before = drawn(figure, "t.name == 'residual'")[1]
    drag_handle(page, figure, 0, (-40, 20))
    fitted, y = drawn(figure, "t.name == 'residual'")
    X = np.array(gf.figures.REGIMES["tall"])
    assert np.linalg.norm(y - before) > 0.3
    assert fitted == pytest.approx(X @ np.linalg.lstsq(X, y)[0])


@pytest.mark.parametrize(
    ("lesson", "check"),
    [("05_four_spaces.py", check_dragging_the_line), ("06_pseudoinverse.py", check_dragging_y)],
)
def test_dragging_in_a_running_lesson(page, tmp_path, lesson, check):
    with running(LESSONS / lesson, tmp_path) as page.server:
        page.goto(f"http://{page.server}")
        check(page)
    assert page.errors == []
