"""The game's page as a player uses it. Points are in the drawing's units, 0 to 1000."""

import math

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True}
FINGER = {"has_touch": True}

# A finger's click comes some time after it is lifted.
AWAIT_CLICK = """() => {
    window.clicked = new Promise((done) => addEventListener("click", done, { once: true, capture: true }));
}"""
WAS_CLICKED = """() => new Promise((done) => {
    window.clicked.then(() => done(true));
    setTimeout(() => done(false), 5000);
})"""
SETTLED = """() => new Promise((done, fail) => {
    const limit = setTimeout(() => fail(new Error("the page does not come to rest")), 150_000);
    const look = () => {
        if (document.body.getAttribute("aria-busy") !== "false") return;
        clearTimeout(limit);
        done(watcher.disconnect());
    };
    const watcher = new MutationObserver(look);
    const watch = () => {
        watcher.observe(document.body, { attributes: true });
        look();
    };
    Promise.resolve(window.clicked).then(() => setTimeout(watch));
})"""


class Table:
    def __init__(self, page):
        self.page = page
        self.device = page.context.new_cdp_session(page)
        self.has_touch = page.evaluate("navigator.maxTouchPoints > 0")
        self.settle()

    def settle(self):
        self.page.evaluate(SETTLED)

    def await_click(self):
        self.page.evaluate(AWAIT_CLICK)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.await_click()
        if self.has_touch:
            self.button(name).tap()
            # The browser takes a tap that comes straight after a quick stroke as stopping a fling.
            if not self.page.evaluate(WAS_CLICKED):
                self.button(name).tap()
        else:
            self.button(name).click()
        self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.settle()

    def new_game(self, spots, rules="Sprouts", computer="does not play", placing="midway"):
        self.click("New game")
        self.page.select_option("#computer", label=computer)
        self.page.select_option("#variant", label=rules)
        self.page.select_option("#placing", label=placing)
        self.page.fill("#spots", str(spots))
        self.click("Start")

    def paste(self, text, button="Draw text"):
        if not self.page.is_visible("#record"):
            self.click("Share")
        self.page.fill("#record", text)
        self.click(button)

    def link(self):
        self.click("Share")
        link = self.page.input_value("#link")
        self.click("Close")
        return link

    def text(self, selector):
        return self.page.text_content(selector)

    def expect_record(self, record):
        expect(self.page.locator("#record")).to_have_value(record)

    def expect_text(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def spot(self, number):
        spots = self.page.locator(".spot").filter(has=self.page.get_by_text(str(number), exact=True))
        x, y = spots.get_attribute("transform").removeprefix("translate(").removesuffix(")").split()
        return float(x), float(y)

    def along(self, selector, shares):
        """Points on a path, at shares of its length."""
        script = """([selector, shares]) => {
            const path = document.querySelector(selector);
            const points = shares.map((share) => path.getPointAtLength(share * path.getTotalLength()));
            return points.map(({x, y}) => [x, y]);
        }"""
        return self.page.evaluate(script, [selector, list(shares)])

    def frame(self):
        """The left, top and side of the part of the drawing that is showing."""
        return [
            float(number) for number in self.page.get_attribute("#board", "viewBox", strict=True).split()[:3]
        ]

    def on_screen(self, points):
        script = """(points) => {
            const matrix = document.getElementById("board").getScreenCTM();
            return points.map(([x, y]) => new DOMPoint(x, y).matrixTransform(matrix)).map(({x, y}) => [x, y]);
        }"""
        return self.page.evaluate(script, [list(point) for point in points])

    def touch(self, kind, *pixels):
        fingers = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(pixels)]
        self.device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def press(self, pixels):
        """Puts the mouse or the finger down on the screen, and moves it."""
        for index, pixel in enumerate(pixels):
            if self.has_touch:
                self.touch("touchMove" if index else "touchStart", pixel)
                continue
            self.page.mouse.move(*pixel)
            if index == 0:
                self.page.mouse.down()

    def release(self):
        if self.has_touch:
            self.touch("touchEnd")
        else:
            self.page.mouse.up()

    def lift(self):
        self.release()
        self.settle()

    def draw(self, points):
        self.press(self.on_screen(points))
        self.lift()

    def tap(self, point):
        self.draw([point])

    def draw_suggestion(self):
        self.draw(self.along("#suggestion", (step / 30 for step in range(31))))


def line(start, end, steps=8):
    shares = (step / steps for step in range(steps + 1))
    return [tuple(a + (b - a) * share for a, b in zip(start, end, strict=True)) for share in shares]


def loop(start, centre, steps=18):
    """The circle round `centre` that begins and ends at `start`."""
    radius, first = math.dist(start, centre), math.atan2(start[1] - centre[1], start[0] - centre[0])
    angles = (first + math.tau * step / steps for step in range(steps + 1))
    return [(centre[0] + radius * math.cos(a), centre[1] + radius * math.sin(a)) for a in angles]
