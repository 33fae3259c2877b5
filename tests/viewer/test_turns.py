from hansa.viewer.text.turns import sentences, told_steps
from tests.viewer.games import played

NAMES = ["red", "blue", "green"]


def turn_in_words(game, actions, names):
    return sentences(game, told_steps(game, actions), names)


def test_a_turn_is_told_without_being_played():
    game = played("place t Groningen-Emden:1", "end")
    turn = ["displace t Groningen-Emden:1 pay 1t", "put Emden-Osnabrueck:2", "done", "income 3t"]

    assert turn_in_words(game, [*turn, game.action_id("end")], NAMES) == [
        "Displaces red's trader from Groningen-Emden:1 with a trader, paying a trader.",
        "Takes 3 traders as income.",
    ]
    assert len(game.history()) == 2


def test_a_pass_is_told_too():
    assert turn_in_words(played(), ["end"], NAMES) == ["Ends the turn."]
