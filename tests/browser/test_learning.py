"""Hints, reviews, puzzles and the lesson."""

import re

from playwright.sync_api import expect
from table import Table, line, loop


def labels(table):
    return sorted(table.page.locator("#lands text").all_text_contents())


def test_a_hint_draws_the_move_and_labels_the_lands_that_it_leaves(phone):
    phone.paste("{2.2+0*2}+")
    phone.click("Who wins?")
    phone.expect_text("#prompt", "Player 1 wins with best play. The board holds two separate games")
    assert labels(phone) == ["★0", "★1"]
    phone.paste("{1+0}+")
    phone.click("Hint")
    phone.expect_text("#prompt", "To win, draw a loop on 2. This leaves two separate games of equal value")
    assert labels(phone) == ["★1", "★1"]
    fills = phone.page.locator(".land").evaluate_all(
        "(lands) => lands.map((land) => getComputedStyle(land).fill)"
    )
    assert len(set(fills)) == 2
    assert phone.page.evaluate("((words) => words.scrollHeight <= words.clientHeight)(words)")


def test_a_lost_position_gets_the_move_that_is_hardest_to_punish(table):
    table.new_game(6)
    table.click("Hint")
    table.expect_text("#prompt", re.compile(r"^Every move loses .* Only \d+ of the \d+ replies"))
    table.draw_suggestion()
    table.expect_text("#status", "Player 2 to move")


def test_a_hinted_loop_in_a_crowded_region_is_larger_than_its_spot(table):
    table.paste(
        "7+ 5(8)2 5(9)5[1] 2(10)7 8(11)2[3,7,9,10] 3(12)3 9(13)10[7] 1(14)1 1(15)14 4(16)4 4(17)16 "
        "3(18@11)12 13(19)7 7(20)19"
    )
    spot = table.page.locator(".spot.live circle").first.bounding_box()
    table.click("Hint")
    hinted = table.page.locator("#suggestion").bounding_box()
    table.tap(table.spot(6))
    table.tap(table.spot(6))
    picked = table.page.locator("#suggestion").bounding_box()
    assert all(max(box["width"], box["height"]) > 1.5 * spot["width"] for box in [hinted, picked])


def test_a_review_marks_the_mistake_draws_the_win_and_lets_other_moves_be_tried(table, open_page):
    record = "2+ 1(3)2 1(4)3 2(5)2 1(6)4 II"
    table.new_game(2, rules="Brussels")
    table.paste(record, "Review text")
    table.expect_text("#status", "Move 2 of 4: a mistake")
    expect(table.page.locator("#strip .mistake").first).to_have_text(re.compile(r"^2\. 1\(4\)3\S* ✗$"))
    expect(table.page.locator("#played")).to_have_css("stroke", "rgb(207, 34, 46)")
    table.expect_text("#prompt", "The way to win: ")
    table.expect_text("#status", Table(open_page(table.link())).text("#status"))

    table.draw_suggestion()
    table.expect_text("#status", "That move wins")
    tried = table.page.input_value("#record")
    Table(open_page(table.link())).expect_record(tried)
    table.click("Back")
    table.click("Previous move")
    table.expect_text("#prompt", "every move here loses")
    table.click("Done")
    table.expect_text("#status", "Player 2 wins")


def test_a_move_tried_in_a_review_can_be_played_out_against_the_computer(table):
    table.paste("3+ 1(4)2 3(5)3", "Review text")
    table.page.get_by_role("button", name="1. 1(4)2").click()
    table.settle()
    table.draw(line(table.spot(2), table.spot(3)))
    table.click("Play it out")
    table.expect_text("#status", "Your move")
    table.expect_record(re.compile(r"^3\+ 2\(4\)3 \S+$"))


def test_a_puzzle_is_made_to_its_grade_solved_and_shared(phone, open_page):
    phone.click("Puzzles")
    phone.click("Hard")
    winning, moves = map(int, re.match(r"(\d+) of the (\d+) different", phone.text("#prompt")).groups())
    assert 8 <= moves // winning < 16
    assert Table(open_page(phone.link())).text("#prompt") == phone.text("#prompt")
    phone.click("Show me")
    phone.draw_suggestion()
    phone.expect_text("#status", "That wins!")
    phone.click("Next puzzle")
    phone.expect_text("#detail", "Hard puzzle")


def test_a_wrong_answer_to_a_puzzle_is_refuted_and_can_be_taken_back(open_page, game_url):
    table = Table(open_page(game_url + "/#game=2%2B+1(3)2&puzzle=easy"))
    for number in [1, 3]:
        table.tap(table.spot(number))
    table.click("Draw it")
    table.expect_text("#status", "That loses")
    table.expect_text("#prompt", "Your opponent would ")
    assert table.page.get_attribute("#suggestion", "d")
    table.click("Try again")
    table.expect_record("2+ 1(3)2")


def test_the_lesson_teaches_the_rules_in_four_moves_and_leads_to_a_game(phone):
    phone.click("Learn the rules")
    x, y = phone.spot(1)
    phone.draw(loop((x, y), (x - 110, y)))
    phone.click("Try again")
    for _ in range(2):
        phone.draw_suggestion()
        phone.expect_text("#status", "Well done")
        phone.click("Next")
    for ends, onward in [((4, 2), "Next"), ((1, 2), "Play a game")]:
        for number in ends:
            phone.tap(phone.spot(number))
        phone.click("Draw it")
        phone.click(onward)
    phone.expect_text("#status", "Your move")
