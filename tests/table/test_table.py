"""A table's game, its bots and its page's data, without a browser."""

import json
from contextlib import closing

import pytest

from hansa import Game, HansaError, IllegalAction, contest
from hansa.config import Play
from hansa.contest.settings import Execution
from hansa.contest.single import Position
from hansa.record import verify
from hansa.store import Arena
from hansa.submissions.erase import erase
from hansa.table import lobby
from hansa.table.choices import choices, why_not
from hansa.table.host import Host
from hansa.table.opponents import Hosting
from hansa.table.request import TableRequest, seats_a_person
from hansa.table.table import Outdated, TableGone
from tests.store.support import arena, enter, rules  # noqa: F401
from tests.submissions.support import GENEROUS
from tests.support import BOARDS, wait_for, write_bot

# ruff: noqa: F811

PLACE, OTHER = "place t Groningen-Emden:1", "place t Groningen-Emden:2"


def new_host(arena, **options):
    return Host(Hosting(arena.path, lambda: Arena.open(arena.path), sandboxed=False, **options))


@pytest.fixture
def host(arena):
    with closing(new_host(arena)) as host:
        yield host


def sit(arena, host, *bots, **options):
    how = Execution(sandbox="off")
    request = TableRequest(bots=list(map(str, bots)), limits=GENEROUS, execution=how, **options)
    return host.find(contest.start(arena, request).key, options.get("entrant_id"))


def play(seated, *texts):
    for text in texts:
        seated.table.act(seated.table.now.version, seated.table.now.game.action_id(text))


def await_person(host, seated):
    def is_ready():
        host.wake(seated)
        return seated.table.asks_person(now := seated.table.now) or now.is_stored

    wait_for(is_ready)


def can_take_back(seated):
    return seated.view.state(None)["can_take_back"]


def test_actions_can_be_taken_back_until_the_turn_ends_or_a_rival_answers(arena, host):
    seated = sit(arena, host, "human", "human", "human")
    assert not can_take_back(seated)
    play(seated, PLACE, OTHER)
    seated.table.take_back(seated.table.now.version)
    assert seated.table.now.record["actions"] == [PLACE]

    play(seated, "end")
    assert not can_take_back(seated)
    play(seated, "displace t Groningen-Emden:1 pay 1t")
    assert can_take_back(seated)
    play(seated, "put Emden-Osnabrueck:1", "done")
    assert not can_take_back(seated)
    with pytest.raises(Outdated):
        seated.table.take_back(seated.table.now.version)


def test_a_repeated_stale_or_illegal_click_changes_nothing(arena, host):
    seated = sit(arena, host, "human", "human")
    table, action = seated.table, seated.table.now.game.legal_actions()[0]
    table.act(0, action)

    with pytest.raises(Outdated):
        table.act(0, action)
    with pytest.raises(IllegalAction):
        table.act(1, 1 << 30)
    assert (table.now.version, len(arena.tables.by_key(table.key).record["actions"])) == (1, 1)


def test_a_second_server_cannot_overwrite_the_game(arena, host):
    seated = sit(arena, host, "human", "human", "human")
    twin = new_host(arena).find(seated.table.key, None)
    play(seated, PLACE)

    with pytest.raises(TableGone):
        play(twin, OTHER)


def test_the_page_is_sent_the_same_whatever_the_bag_holds(arena, host):
    record = Game.from_record(Game(3, 1)._played_out(1).record(), at=5).record()
    other = record | {"deal": record["deal"] | {"bag": record["deal"]["bag"][::-1]}}
    sent = []
    for each in (record, other):
        seated = sit(arena, host, "human", "human", "human", position=Position(each, 5))
        hint = host.hint(seated, 0)
        sent.append(json.dumps([seated.view.markup(), seated.view.state(0), hint]))

    assert sent[0] == sent[1]
    assert hint["steps"]
    assert hint["by"] == "The champion"


@pytest.mark.parametrize(("edition", "board", "seats"), BOARDS)
def test_every_legal_action_is_offered_and_any_other_click_gets_a_reason(edition, board, seats):
    whole = Game(seats, 1, edition=edition, board=board)._played_out(1)
    game, setup = Game(seats, 1, edition=edition, board=board), whole.setup()
    for at, action in enumerate(whole.history()[:250]):
        offered = choices(game, setup)
        assert sorted(choice.action for choice in offered) == game.legal_actions()
        if game.phase == "displaced" and any("Put the" in choice.label for choice in offered):
            assert "Put the" in offered[0].label
        assert len({(choice.targets[0], choice.label) for choice in offered}) == len(offered)
        if at % 25 == 0:
            free = {"house:0", "route:1", "city:2", "income"} - {
                t for c in offered for t in c.targets
            }
            assert all("no part" not in why_not(game, setup, each, "trader") for each in free)
        game.apply(action)


def test_the_reason_is_for_what_the_click_meant():
    game = Game(3, 1)
    for text in ("place m Groningen-Emden:1", OTHER):
        game.apply(text)
    setup = game.setup()

    assert "no action left" in why_not(game, setup, "house:2", "trader")
    game.apply("end")
    assert "fill 0 of the 3 houses" in why_not(game, setup, "route:0", "trader")
    assert "no part" in why_not(game, setup, "house:99999", "trader")


def test_a_game_with_bots_outlives_its_host_and_is_stored_unrated(arena, host, tmp_path):
    crashes = write_bot(tmp_path, "crashes", "raise SystemExit(3)")
    seated = sit(arena, host, "human", "apprentice", crashes)
    play(seated, PLACE, "end")
    await_person(host, seated)
    assert "crashes has forfeited: it crashed." in seated.view.state(None)["forfeits"]
    host.close()

    with closing(new_host(arena)) as second:
        seated = second.find(seated.table.key, None)
        while not (now := seated.table.now).is_stored:
            seated.table.act(now.version, now.game._stand_in() or now.game.legal_actions()[0])
            await_person(second, seated)

    record = arena.games.record(seated.table.now.record["id"])
    assert verify(record).is_over
    assert [(fault["seat"], fault["kind"]) for fault in record["faults"]] == [(2, "crash")]
    assert {move[0] for move in record["moves"]} == {1, 2}
    assert (record["actions"][0], record["result"]["ranks"]) == (PLACE, [2, 1, 3])
    assert arena.ladders.all() == []
    assert seated.view.state(None)["prompt"].startswith("apprentice wins")


def test_bots_keep_their_clock(arena, host, tmp_path):
    slow = write_bot(tmp_path, "slow", "time.sleep(5)", top="import time")
    flags, how = Play(move_time=0.05, bank=0.0, startup_time=90.0), Execution(sandbox="off")
    request = TableRequest(bots=[str(slow), "human"], flags=flags, execution=how)
    seated = host.find(contest.start(arena, request).key, None)
    seated.table.act(0, seated.table.now.game.legal_actions()[0])  # the pawn

    await_person(host, seated)

    assert [fault["kind"] for fault in seated.table.now.record["faults"]] == ["timeout"]


def test_an_idle_table_gives_its_bots_up_for_the_next(arena):
    first, second = (arena.entrants.add(name)[0].id for name in ("a", "b"))
    with closing(new_host(arena, limit=1, idle_time=0.5)) as host:
        tables = [
            sit(arena, host, "apprentice", "human", "human", entrant_id=e) for e in (first, second)
        ]
        for seated in tables:
            host.wake(seated)
        assert "All tables are in use" in tables[1].view.state(None)["prompt"]

        await_person(host, tables[1])

        assert not tables[0].has_bots
        with pytest.raises(TableGone):
            host.find(tables[0].table.key, second)


def test_a_submitted_bot_keeps_the_name_human(arena):
    assert seats_a_person(arena, ["greedy", "Human"])
    enter(arena, "human")

    assert not seats_a_person(arena, ["greedy", "human"])
    assert seats_a_person(arena, ["greedy", "seat:human"])


def test_an_entrant_sits_only_with_samples_and_its_own_bots(arena):
    own, other = (arena.entrants.add(name)[0] for name in ("a", "b"))
    enter(arena, "mine", entrant=own.id)
    enter(arena, "theirs", entrant=other.id)

    def open_table(*against):
        terms = (rules(3), GENEROUS)
        return lobby.open_table(arena, own, terms, against, seat=0, guided=False, sandboxed=True)

    for refused in ("theirs", "/etc", "./bot.py", "external", "human", "greedy:x=1"):
        with pytest.raises(HansaError, match="You have no bot"):
            open_table("mine", refused)
    tables = [open_table("mine", "mine@1") for _ in range(lobby.MAX_UNFINISHED)]
    with pytest.raises(HansaError, match="Finish one, or give it up"):
        open_table("mine", "mine")
    arena.tables.discard(tables[0].run)
    last = open_table("mine", "mine")
    erase(arena, own)
    assert arena.tables.by_key(tables[0].key) is arena.tables.by_key(last.key) is None
