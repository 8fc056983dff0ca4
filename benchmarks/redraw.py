"""From input to repaint in Chromium: the linked view against three Plotly charts and pyvis in an iframe."""

from collections.abc import Callable
from statistics import median

from benchmarks.apps import command
from benchmarks.browser import Visitor, chromium, server
from benchmarks.table import figure, header, row

REPEATS = 21
WARM_UP = 3
# The clock starts at the input's own time stamp. It stops after the first frame that is painted with
# all three heatmaps changed and the network drawn again.
STOPWATCH = """(input) => {
  const panel = (name) => document.querySelector(`[data-panel=${name}]`)?.view;
  const plotted = (plot) => plot.calcdata[0][0].z.slice(0, 2).join();
  const heatmaps = () => document.querySelector('.ggm-board')
    ? ['sigma', 'omega', 'partial'].map((name) => panel(name).shown.content)
    : [...document.querySelectorAll('.js-plotly-plot')].map(plotted);
  const before = heatmaps();
  window.networkDrawn = false;
  window.elapsed = new Promise((stop, fail) => addEventListener(input, ({ timeStamp }) => {
    setTimeout(() => fail(new Error(`Nothing was repainted at ${location}`)), 10000);
    const view = panel('network');
    const edges = JSON.stringify(view?.spec.edges);
    const drawn = () => (window.networkDrawn = JSON.stringify(view.spec.edges) !== edges) && check();
    view?.network.on('afterDrawing', drawn);
    const check = () => {
      const now = heatmaps();
      const changed = now.filter((cells, k) => cells !== before[k]);
      if (!window.networkDrawn || changed.length < 3) return false;
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => stop(performance.now() - timeStamp);
      view?.network.off('afterDrawing', drawn);
      port2.postMessage(null);
      return true;
    };
    const poll = () => check() || requestAnimationFrame(poll);
    requestAnimationFrame(poll);
  }, { capture: true, once: true }));
}"""

Change = Callable[[], float]


def timed(user: Visitor, event: str, act: Callable[[], None]) -> float:
    user.page.evaluate(STOPWATCH, event)
    act()
    elapsed = user.page.evaluate("window.elapsed")
    user.settle()
    return float(elapsed)


def streamlit_slider(user: Visitor, p: int) -> Change:
    """The clock starts on release, so the wait that Streamlit adds to key presses is left out."""
    user.page.goto(f"{user.address}/?p={p}")
    user.page.locator(".js-plotly-plot .hm").nth(2).wait_for()
    track = user.settle().page.get_by_test_id("stSlider").bounding_box()
    places = iter(range(REPEATS + WARM_UP))

    def change() -> float:
        step = next(places)
        share = 0.05 + 0.017 * step + 0.45 * (step % 2 == 0)
        user.page.mouse.move(track["x"] + share * track["width"], track["y"] + track["height"] * 0.7)
        user.page.mouse.down()
        user.settle()
        return timed(user, "pointerup", user.page.mouse.up)

    return change


def live_slider(user: Visitor) -> Change:
    track = user.open("gmrf").slider.bounding_box()
    places = iter(range(REPEATS + WARM_UP))

    def move(share: float) -> None:
        user.page.mouse.move(track["x"] + share * track["width"], track["y"] + track["height"] / 2)

    move(0.9)
    user.page.mouse.down()
    user.settle()
    return lambda: timed(user, "pointermove", lambda: move(0.1 + 0.2 * (next(places) % 2)))


def playground_edit(user: Visitor) -> Change:
    """Adds an edge, which runs the whole lecture page again. Its removal is not timed."""
    user.open("gmrf").press("Build")

    def change() -> float:
        user.page.mouse.move(*user.cell("omega", "x1", "x5"))
        user.page.mouse.down()
        elapsed = timed(user.settle(), "pointerup", user.page.mouse.up)
        user.press("Remove edge")
        return elapsed

    return change


def main() -> None:
    with (
        chromium() as browser,
        server(command("plain")) as (plain, _),
        server(command("board")) as (board, _),
        server() as (dashboard, _),
    ):
        changes = {
            (way, p): streamlit_slider(Visitor(browser, address), p)
            for way, address in (("plain", plain), ("A Streamlit slider", board))
            for p in (5, 100)
        }
        changes["An edge clicked on `/gmrf`", 5] = playground_edit(Visitor(browser, dashboard))
        changes["The live slider of `/gmrf`", 5] = live_slider(Visitor(browser, dashboard))
        # They take turns, so that other load on the machine falls on all.
        rounds = [{case: change() for case, change in changes.items()} for _ in range(REPEATS + WARM_UP)]
    times = {case: median(one[case] for one in rounds[WARM_UP:]) for case in changes}
    header("Input", "p", "Linked view, ms", "Plain way, ms", "Times faster")
    for (way, p), time in times.items():
        if way != "plain":
            row(way, p, figure(time), figure(times["plain", p]), figure(times["plain", p] / time))
