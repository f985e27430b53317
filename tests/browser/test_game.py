"""`sprouts play`, in a browser."""

import math
import re

import pytest
from playwright.sync_api import expect
from table import Table, line


def test_a_whole_game_drawn_with_the_pointer_and_led_by_hints_beats_the_perfect_computer(table):
    table.new_game(3, computer="plays second")
    for _ in range(4):
        table.click("Hint")
        table.expect_text("#prompt", "To win, ")
        table.draw_suggestion()
    table.expect_text("#status", "You win")
    table.expect_record(re.compile(r"^3\+( \d\S+){7} I$"))


def test_a_crossing_turns_red_while_it_is_drawn_and_is_refused(table):
    table.new_game(3)
    table.draw(line(table.spot(1), table.spot(2)))
    (x, y), start = table.along(".latest", [0.25])[0], table.spot(3)
    beyond = (x + (x - start[0]) * 0.3, y + (y - start[1]) * 0.3)
    table.press(table.on_screen(line(start, beyond)))
    expect(table.page.locator("#ink")).to_have_class("foul")
    expect(table.page.locator("#ink")).to_have_css("stroke", "rgb(207, 34, 46)")
    table.expect_text("#message", "The curve crosses a line.")
    table.page.mouse.move(*table.on_screen([table.spot(1)])[0])
    table.lift()
    table.expect_text("#message", "The curve crosses a line.")
    table.expect_record("3+ 1(4)2")


def test_the_new_spot_goes_where_the_player_taps(open_page, game_url):
    table = Table(open_page(game_url, reduced_motion="no-preference"))
    table.new_game(2, placing="where I tap")
    table.draw(line(table.spot(1), table.spot(2)))
    chosen = table.along(".latest", [0.3])[0]
    with table.page.expect_response(re.compile("/api/games/\\w+$")) as answer:
        table.tap(chosen)
    placed = re.findall(r"translate\((\S+) (\S+)\)", answer.value.json()["frames"][0]["svg"])[2]
    assert math.dist(map(float, placed), chosen) < 10


def test_undo_takes_back_both_moves_and_redo_restores_them(table):
    table.new_game(4, computer="plays second")
    table.draw(line(table.spot(1), table.spot(2)))
    table.expect_record(re.compile(r"^4\+ 1\(5\)2 \S+$"))
    record, picture = table.page.input_value("#record"), table.page.inner_html("#drawing")
    table.click("Undo")
    table.expect_record("4+")
    expect(table.page.locator(".spot")).to_have_count(4)
    table.page.keyboard.press("Control+y")
    table.expect_record(record)
    assert table.page.inner_html("#drawing") == picture


def test_in_sprouts99_the_next_player_may_add_the_spot_and_use_it_at_once(table):
    table.new_game(3, rules="Sprouts99")
    table.draw(line(table.spot(1), table.spot(2)))
    table.expect_text("#status", "Player 2 to move")
    table.expect_record("3+ sprouts99 1(?)2")
    table.tap(table.along(".latest", [0.5])[0])
    table.expect_text("#status", "Player 2 to move")
    table.draw(line(table.spot(4), table.spot(3)))
    table.expect_record(re.compile(r"^3\+ sprouts99 1\(4\)2 4\(\?\)3$"))
    table.expect_text("#status", "Player 1 to move")


def test_in_black_and_white_the_mover_decides_on_the_spot(table):
    table.new_game(2, rules="Black-and-White")
    table.draw(line(table.spot(1), table.spot(2)))
    table.expect_text("#status", "Player 1 to move")
    table.click("No spot")
    table.expect_record("2+ black-white 1()2")
    table.expect_text("#status", "Player 2 to move")


def test_a_whole_game_is_set_up_played_and_reviewed_by_keyboard_alone(table):
    table.keys("g", *["Shift+Tab"] * 4, "d", "Shift+Tab", "b", "Shift+Tab", "2", "Enter")
    table.expect_record("2+ black-white")
    table.keys("1", "Space", "Space", "ArrowRight", "Space")
    table.expect_text("#prompt", "A loop on 1, round 2.")
    table.keys("Enter", "s")
    table.expect_record("2+ black-white 1(3)1[2]")
    table.keys("1", "Enter", "3", "Enter", "o", "Escape")
    expect(table.page.locator("#rings circle")).to_have_count(0)
    table.keys("2", "Enter", "3", "Enter", "Enter", "n")
    table.expect_record("2+ black-white 1(3)1[2] 2()3")
    while "to move" in table.text("#status"):
        table.keys("h", "Enter")
    table.keys("r")
    table.expect_text("#detail", "Review")
    step = table.text("#strip [aria-current]")
    table.keys("ArrowRight")
    assert table.text("#strip [aria-current]") != step


def test_the_wheel_zooms_on_the_pointer_a_drag_pans_and_a_curve_still_lands(table):
    table.new_game(6)
    between = line(table.spot(1), table.spot(2))[4]
    [pixel] = table.on_screen([between])
    table.page.mouse.move(*pixel)
    table.page.mouse.wheel(0, -200)
    expect(table.button("Whole board")).to_be_visible()
    assert math.dist(table.on_screen([between])[0], pixel) < 2
    left, top, side = table.frame()
    table.draw(line((500, 500), (540, 500)))
    assert table.frame() == pytest.approx([left - 40, top, side], abs=1)
    table.draw(line(table.spot(1), table.spot(2)))
    table.expect_record("6+ 1(7)2")
    table.keys("f", "+", "Shift+ArrowLeft")
    left, top, side = table.frame()
    assert left < top and side < 1000


def test_a_link_restores_the_game_and_the_saved_picture_is_that_of_draw(table, open_page, programs):
    record = "5- 1(6)2 3(7)3[4]"
    table.paste(record)
    again = Table(open_page(table.link()))
    again.expect_record(record)
    again.click("Share")
    with again.page.expect_download() as download:
        again.page.get_by_text("Save SVG").click()
    assert download.value.path().read_text() == programs.output("draw", record)


def test_a_pasted_position_is_drawn_and_pasted_markup_stays_text(table):
    table.paste("0.AB|0*2.AB")
    expect(table.page.locator(".spot.live")).to_have_count(5)
    table.paste("3+ <img src=x onerror=alert(1)>")
    table.expect_text("#record-note", "but found '<'")
    table.paste("3+ 1(4)1[2] 2(5)3")
    table.expect_text("#record-note", "Move 2, 2(5)3, is illegal: spots 2 and 3 share no region")
    expect(table.page.locator("#record-note *")).to_have_count(0)


def test_a_game_that_the_server_has_dropped_comes_back_from_the_address(table, game_url):
    table.paste("3+ 1(4)2")
    for _ in range(64):
        table.page.request.post(f"{game_url}/api/games", data={"spots": 1})
    table.click("Hint")
    table.click("Hint")
    table.click("Play it")
    table.expect_record(re.compile(r"^3\+ 1\(4\)2 \S+$"))


def test_a_bad_paste_while_the_computer_thinks_does_not_stop_the_game(table):
    table.new_game(3, computer="plays second")
    held = []
    table.page.route(
        "**/api/games/*", lambda route: held.append(route) if is_reply(route) else route.fallback()
    )

    def is_reply(route):
        return not held and '"action":"computer"' in (route.request.post_data or "")

    table.press(table.on_screen(line(table.spot(1), table.spot(2))))
    table.release()
    table.expect_text("#status", "Thinking")
    table.button("Share").click()
    table.page.fill("#record", "3+ 1(")
    table.button("Draw text").click()
    table.expect_text("#record-note", "cannot be read")
    table.expect_text("#status", "Your move")


def test_the_page_says_when_the_computer_moves_without_a_proof(open_page, programs):
    hurried = programs.serve("Play at", "play", "--listen", "127.0.0.1:0", "--think", "0s")
    table = Table(open_page(hurried + "/#game=20%2B&computer=first", reduced_motion="no-preference"))
    table.expect_text("#message", "moved without a proof")
    expect(table.page.locator(".spot")).to_have_count(21)
