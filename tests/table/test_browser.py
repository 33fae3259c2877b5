"""`hansa play human`, in Chromium."""

# ruff: noqa: F811

import json

import httpx
import pytest
from playwright.sync_api import expect

from hansa import Game
from tests.browser import PHONE, browser, page  # noqa: F401
from tests.table.support import ROOMY, Command, Person, dealt, running, varied_line

LAPTOP = {"width": 1280, "height": 720}
EVERYWHERE = {
    *("turn income", "turn place", "turn displace", "turn lift", "turn claim", "turn use"),
    *("turn end", "move lift", "move put", "marker marker", "upgrade upgrade", "swap swap"),
    *("displaced put", "displaced place", "displaced lift", "displaced done"),
    *("reward office", "reward extra-office", "reward upgrade", "reward table", "reward done"),
}
CLASSIC = EVERYWHERE | {
    *("remove remove", "remove done", "pawn-setup pawn", "turn pawn", "turn step"),
    *("pawn pawn", "pawn done"),
}
BIG_BOX = EVERYWHERE | {
    f"effect {verb}" for verb in ("lift", "place", "upgrade", "green-office", "done")
}


def sit_at(page, command):
    page.goto(command.url)
    expect(page.get_by_role("button", name="Hint")).to_be_visible()
    game = dealt(command)
    return game, Person(page, game.setup())


def house(page, number):
    return page.locator(f'[data-target="house:{number}"]')


def fits(page):
    return page.evaluate(
        """() => [".hv-board", ".ht-ask", ".hv-seat[data-acting]"].every((part) => {
            const { x, y, bottom, right } = document.querySelector(part).getBoundingClientRect();
            return x >= 0 && y >= 0 && bottom <= innerHeight && right <= innerWidth;
        })"""
    )


def test_a_first_game_teaches_explains_hints_and_takes_back(cli, page):
    page.set_viewport_size(LAPTOP)
    with running(cli, "play", "human", *ROOMY) as command:
        sit_at(page, command)
        expect(page.locator("#lesson")).to_contain_text("Placing")
        assert fits(page)
        page.locator('[data-target="city:0"]').click()
        expect(page.get_by_role("alert")).to_contain_text("start an action")
        page.get_by_role("button", name="Hint").click()
        expect(page.get_by_role("alert")).to_contain_text("The champion: 1 ")
        assert page.locator(".ht-hint .hs-number").count()

        house(page, 0).dblclick()
        expect(page.locator("#prompt")).to_contain_text("1 action left")
        other = page.context.new_page()
        other.goto(command.url)
        other.get_by_role("button", name="Take back").click()
        expect(page.locator("#prompt")).to_contain_text("2 actions left")
        assert command.record()["actions"] == []

        house(page, 0).focus()
        for key in ("m", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        expect(page.locator("#prompt")).to_contain_text("1 action left")
        expect(page.locator("#table")).not_to_have_attribute("aria-busy", "true")
        page.keyboard.press("e")
        page.get_by_role("button", name="Skip").click()
        expect(page.locator("#log")).to_contain_text("apprentice (3) places")
        assert command.record()["actions"][:2] == ["place m Groningen-Emden:2", "end"]
        assert httpx.get(command.url[:-1] + "x", trust_env=False).status_code == 404


def test_a_phone_zooms_to_a_tap_and_its_game_outlives_a_crash(cli, browser):
    context = browser.new_context(viewport=PHONE, has_touch=True, is_mobile=True)
    page, first = context.new_page(), Command(cli, "play", *["human"] * 5)
    try:
        sit_at(page, first)
        assert fits(page)
        house(page, 40).tap()
        assert house(page, 40).bounding_box()["width"] >= 24
        house(page, 40).tap()
        expect(page.locator("#prompt")).to_contain_text("Player (1): Your turn, with 1 action")
        page.locator(".hv-board").evaluate("(pane) => pane.scrollTo(0, 0)")
        page.get_by_role("button", name="Hint").tap()
        expect(page.locator(".ht-hint .hs-number").first).to_be_in_viewport()
    finally:
        first.process.kill()
        first.process.wait()
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")

    with running(cli, "resume", "play-1") as second:
        assert second.url == first.url
        expect(page.get_by_role("alert")).to_be_empty()
        page.get_by_role("button", name="End turn").tap()
        expect(page.locator("#prompt")).to_contain_text("Player (2)")
        assert second.stop() == 130
    assert "hansa resume play-1" in second.log.read_text()
    context.close()


def test_a_phone_shows_all_the_words_of_a_menu(cli, page):
    game = Game(3, 1)
    for text in ("place m Groningen-Emden:1", "end", "end", "end", "end"):
        game.apply(text)
    (cli.folder / "game.json").write_text(json.dumps(game.record()))
    page.set_viewport_size(PHONE)
    with running(cli, "play", *["human"] * 3, "--from", "game.json", "--at", 5) as command:
        sit_at(page, command)
        house(page, 0).click()

        expect(page.get_by_role("menuitem").last).to_contain_text("a trader and a merchant")
        assert page.locator("#menu").evaluate("(menu) => menu.scrollWidth <= menu.clientWidth")


def test_the_end_has_the_score_the_replay_and_the_analysis(cli, page):
    whole = Game(3, 1)._played_out(1)
    history, game = whole.history(), Game.from_record(whole.record(), at=len(whole.history()) - 2)
    (cli.folder / "game.json").write_text(json.dumps(whole.record()))
    words = ("--from", "game.json", "--at", len(history) - 2, "--json")
    with running(cli, "play", "human", "human", "human", *words) as command:
        person = sit_at(page, command)[1]
        for action in history[-2:]:
            person.play(game, action)

        totals = [str(score["total"]) for score in whole.scores()]
        expect(page.locator("#ending td:last-child")).to_have_text(totals)
        page.get_by_role("button", name="Analyse the game").click()
        expect(page.locator(".hv-analysis")).to_be_visible()
        page.close()
        assert command.process.wait(60) == 0
    assert json.loads(command.out.read_text())["result"] == whole.result()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edition", "board", "seats", "seeds", "kinds"),
    [
        ("classic", "hansa-3", 2, [730], CLASSIC),
        ("classic-faq", "hansa-3", 2, [161], CLASSIC),
        ("big-box", "eastern", 3, [144, 473], BIG_BOX),
    ],
)
def test_whole_games_by_clicks_reach_every_kind_of_decision(
    cli, page, edition, board, seats, seeds, kinds
):
    page.set_viewport_size(LAPTOP)
    page.emulate_media(reduced_motion="reduce")  # drawing is most of this test's time
    reached = set()
    for seed in seeds:
        game = Game(seats, seed, edition=edition, board=board)
        line, seen = varied_line(game.copy(), seed)
        (cli.folder / "deal.json").write_text(json.dumps(game.record()))
        with running(cli, "play", *["human"] * seats, "--from", "deal.json") as command:
            person = sit_at(page, command)[1]
            for action in line:
                person.play(game, action)
            expect(page.locator("#ending")).to_be_visible()
            assert command.record()["actions"] == game.record()["actions"]
        reached |= seen

    assert reached == kinds
