"""Whole games led by hints, each traced on the screen. `--games N` sets how many."""

import json
import math
import random
import re
from urllib.parse import urlencode

import pytest
from table import DESKTOP, FINGER, PHONE, SETTLED, Table

VARIANTS = ["", "black-white", "sprouts99", "brussels", "brussels-optional", "sprouts99/2", "sprouts99/1"]
RULES = [f"{ending} {variant}".strip() for variant in VARIANTS for ending in "+-"]
DEVICES = [PHONE | FINGER, DESKTOP, PHONE, DESKTOP | FINGER]
# The spots of the games under one rule set. A cross makes a game about twice as long as a spot does.
SIZES = [2, 3, 4, 2, 3, 5, 2, 3, 4, 6, 2, 3, 2, 3, 7]
# The share of turns that are picked at random by taps, so that games differ.
STRAYING = 0.25

# What the player sees. `curve` is the hinted curve on the screen, at every fourth pixel.
LOOK = """() => {
    const byId = (id) => document.getElementById(id);
    const [board, path] = [byId("board"), byId("suggestion")];
    const [length, matrix] = [path.getTotalLength(), board.getScreenCTM()];
    const steps = Math.ceil((length * matrix.a) / 4);
    const curve = Array.from({length: steps && steps + 1}, (_, step) => {
        const {x, y} = path.getPointAtLength((length * step) / steps).matrixTransform(matrix);
        return [x, y];
    });
    const spots = [...board.querySelectorAll(".spot circle:first-child")];
    const discs = spots.map((spot) => spot.getBoundingClientRect());
    const isHidden = ([x, y]) => !board.contains(document.elementFromPoint(x, y));
    const isCovered = ([x, y]) =>
        discs.some(({left, top, width}) => Math.hypot(left + width / 2 - x, top + width / 2 - y) < width / 2);
    return {
        ...window.overheard,
        ...Object.fromEntries(["position", "prompt", "message"].map((id) => [id, byId(id).textContent])),
        record: byId("record").value,
        buttons: [...byId("actions").children].map((button) => button.textContent),
        curve,
        hidden: curve.filter((point, step) => step % 4 === 0 && isHidden(point)).length,
        uncovered: 4 * curve.filter((point) => !isCovered(point)).length,
    };
}"""

# Keeps the server's latest view, which has the notation and the position that a hint promises.
OVERHEAR = """{
    const json = Response.prototype.json;
    Response.prototype.json = async function () {
        const answer = await json.call(this);
        const {hint, ends, may, moves} = answer;
        if (may) window.overheard = {hint, ends, may, moves};
        return answer;
    };
}"""


def pytest_generate_tests(metafunc):
    # Games under one rule set come together, so that the solver keeps its tables.
    seeds = sorted(range(metafunc.config.getoption("games")), key=lambda seed: seed % len(RULES))
    metafunc.parametrize("seed", seeds, ids=lambda seed: f"{['normal', 'misere'][seed % 2]}{seed}")


def corners(points, tolerance=1.5):
    """The fewest points whose polyline stays near all of them. Each costs the browser a frame."""
    (ax, ay), (bx, by) = points[0], points[-1]
    span = max((bx - ax) ** 2 + (by - ay) ** 2, 1e-9)

    def away(index):
        x, y = points[index]
        share = min(1, max(0, ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / span))
        return math.dist((x, y), (ax + share * (bx - ax), ay + share * (by - ay)))

    furthest = max(range(len(points)), key=away)
    if away(furthest) <= tolerance:
        return [points[0], points[-1]]
    return corners(points[: furthest + 1], tolerance)[:-1] + corners(points[furthest:], tolerance)


class Player:
    def __init__(self, table, seed):
        self.table, self.random = table, random.Random(seed)
        self.hinted_curves = 0
        self.look()

    def look(self, first=""):
        """One call to the browser runs `first`, waits, and looks, since calls are what a game costs."""
        script = f"async () => {{ {first}; await ({SETTLED})(); return ({LOOK})(); }}"
        self.sight = self.table.page.evaluate(script)
        assert self.sight["message"] == "", self.sight["record"]

    def stroke(self, pixels):
        self.table.press(pixels)
        self.table.release()
        self.look()

    def push(self, pattern):
        [index] = [at for at, label in enumerate(self.sight["buttons"]) if re.fullmatch(pattern, label)]
        self.look(f"document.getElementById('actions').children[{index}].click()")

    def tap_end(self, end):
        self.stroke(self.table.on_screen([(end["at"]["x"], end["at"]["y"])]))

    def stray(self):
        may = self.sight["may"]
        if may["spot"] and (not may["draw"] or self.random.random() < 0.5):
            self.push("Add spot")
        ends = {end["vertex"]: end for end in self.sight["ends"]}
        start = self.random.choice(list(ends.values()))
        self.tap_end(start)
        self.tap_end(ends[self.random.choice(start["partners"])])
        if "Other way" in self.sight["buttons"] and self.random.random() < 0.5:
            self.push("Other way")
        self.push("Draw it")
        if self.sight["may"]["bare"]:
            self.push(self.random.choice(["Add .*", "No .*"]))

    def follow_hint(self):
        self.push("Hint")
        if self.sight["hint"]["spot_before"]:
            self.push("Add spot")
        sight, hint = self.sight, self.sight["hint"]
        where = f"{hint['curve']['text']} after {sight['record']}"
        assert hint["wins"] is not None, where
        assert sight["prompt"].startswith("To win, " if hint["wins"] else "Every move loses"), where
        assert sight["hidden"] == 0 and sight["uncovered"] >= 24, where
        self.stroke(corners(sight["curve"]))
        if hint["spot_after"] is not None:
            self.push("Add .*" if hint["spot_after"] else "No .*")
        assert self.sight["moves"][-1] == hint["curve"]["text"], where
        assert self.sight["position"] == hint["after"]["position"], where
        self.hinted_curves += 1

    def play(self):
        """Plays to the end, and returns the position after each turn."""
        positions = []
        while "Play again" not in self.sight["buttons"]:
            if self.hinted_curves and self.random.random() < STRAYING:
                self.stray()
            else:
                self.follow_hint()
            positions.append(self.sight["position"])
        return positions


@pytest.fixture(scope="module")
def tables(browser, game_url):
    """One page for each device, which all the games share."""
    contexts = [browser.new_context(reduced_motion="reduce", **device) for device in DEVICES]
    faults = []

    def opened(context):
        context.add_init_script(OVERHEAR)
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.goto(game_url)
        return Table(page)

    yield [opened(context) for context in contexts]
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture(scope="module")
def played(programs):
    """Each game's record, and the positions that the page showed. `replay` must find the same."""
    games = []
    yield games
    (programs.folder / "games.txt").write_text("".join(f"{record}\n" for record, _ in games))
    lines = programs.output("replay", "--file", "games.txt", "--json", "--memory", "64MiB").splitlines()
    for (record, positions), replayed in zip(games, map(json.loads, lines), strict=True):
        assert [move["position"] for move in replayed["moves"]] == positions, record
        assert replayed["winner"] == replayed["recorded_winner"] is not None


def test_each_hinted_curve_is_visible_can_be_drawn_and_gives_the_recorded_position(
    seed, tables, played, tally
):
    rules, lap = RULES[seed % len(RULES)], seed // len(RULES)
    table = tables[(seed + seed // (2 * len(RULES)) + seed % len(RULES) // 2) % len(DEVICES)]
    spots = min(SIZES[lap % len(SIZES)], 2 + lap // 6 if "brussels" in rules else 7)
    go = """(hash) => new Promise((done) => {
        addEventListener("hashchange", done, {once: true});
        location.hash = hash;
    })"""
    # The seed makes the address differ from the last, as it must for the page to load it.
    table.page.evaluate(go, urlencode({"game": f"{spots}{rules}", "seed": seed}))
    table.settle()
    player = Player(table, seed)
    positions = player.play()

    played.append((player.sight["record"], positions))
    tally.update(games=1, moves=len(positions), hinted_curves=player.hinted_curves)
