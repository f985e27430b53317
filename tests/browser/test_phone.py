"""`sprouts play` on a small screen, with a finger."""

import re

import pytest
from playwright.sync_api import expect
from table import FINGER, Table, line, loop


def expect_all_on_screen(table):
    shown = table.page.locator("#board, #status, #words, nav button, #actions button, .icon:visible")
    for element in shown.all():
        expect(element).to_be_in_viewport(ratio=0.99)
    scrolls = "((page) => [page.scrollWidth - innerWidth, page.scrollHeight - innerHeight, scrollY])"
    assert table.page.evaluate(f"{scrolls}(document.documentElement)") == [0, 0, 0]


@pytest.mark.parametrize("size", [(375, 667), (320, 568), (667, 375)])
def test_the_board_and_every_button_stay_on_the_screen(open_page, game_url, size):
    viewport = dict(zip(["width", "height"], size, strict=True))
    table = Table(open_page(game_url, viewport=viewport, is_mobile=True, **FINGER))
    board = table.page.locator("#board").bounding_box()
    table.new_game(4)
    expect_all_on_screen(table)
    for number in [1, 1, 2]:
        table.tap(table.spot(number))
    expect_all_on_screen(table)
    table.click("Draw it")
    table.expect_record("4+ 1(5)1[2]")
    table.click("Review")
    expect_all_on_screen(table)
    assert table.page.locator("#board").bounding_box() == board


def test_a_finger_draws_a_loop_but_a_slip_beside_a_spot_is_no_move(phone):
    phone.new_game(2)
    x, y = phone.spot(1)
    phone.draw([(x + 40, y + 20), (x + 42, y), (x + 45, y - 10), (x + 42, y - 22), (x + 38, y - 36)])
    phone.expect_record("2+")
    phone.draw(loop((x, y), (x - 110, y)))
    phone.expect_record("2+ 1(3)1")


def test_two_fingers_zoom_and_draw_nothing_and_a_curve_at_the_edge_pulls_the_board_along(phone):
    phone.new_game(2)
    [(x, y)] = phone.on_screen([phone.spot(1)])
    phone.press([(x, y), (x + 15, y)])
    phone.touch("touchStart", (x + 15, y), (x - 15, y))
    for apart in [20, 25, 30]:
        phone.touch("touchMove", (x + apart, y), (x - apart, y))
    phone.lift()
    assert phone.frame()[2] == pytest.approx(500, rel=0.05)
    phone.expect_record("2+")

    goal, [start] = phone.spot(2), phone.on_screen([phone.spot(1)])
    phone.press(line(start, (368, start[1] - 80)))
    expect(phone.page.locator("#board")).to_have_attribute("viewBox", re.compile(r"^(49\d|50\d)"))
    phone.touch("touchMove", *phone.on_screen([goal]))
    phone.lift()
    phone.expect_record("2+ 1(3)2")
    phone.click("Whole board")
    assert phone.frame() == [0, 0, 1000]
