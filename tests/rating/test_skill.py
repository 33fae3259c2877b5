import math
from itertools import pairwise, permutations
from random import Random

import pytest
import trueskill

from hansa.rating import NEW, Skill, rate

PLAIN = trueskill.TrueSkill(tau=0.008, draw_probability=0.001)


def plain(skills, ranks):
    groups = PLAIN.rate([(PLAIN.create_rating(*skill),) for skill in skills], ranks)
    return [Skill(rating.mu, rating.sigma) for (rating,) in groups]


def flat(skills):
    return [number for skill in skills for number in skill]


def some_skills(rng, seats):
    return [Skill(rng.gauss(25, 8), rng.uniform(0.3, 8.3)) for _ in range(seats)]


def test_a_new_player_has_rating_zero():
    assert NEW == (25, 25 / 3)
    assert NEW.rating == 0
    assert Skill(30, 2).rating == 24


@pytest.mark.parametrize("seats", [2, 3, 4, 5])
def test_a_whole_ladder_agrees_with_plain_trueskill(seats):
    rng = Random(seats)
    ours, theirs = [NEW] * 8, [NEW] * 8
    for _ in range(200):
        table = rng.sample(range(8), seats)
        shown = [rng.gauss(-3 * bot, 4) for bot in table]
        ranks = [sorted(shown).index(x) + 1 for x in shown]
        for skills, update in ((ours, rate), (theirs, plain)):
            for bot, skill in zip(table, update([skills[b] for b in table], ranks), strict=True):
                skills[bot] = skill
    assert flat(ours) == pytest.approx(flat(theirs), abs=2e-5)


def test_ties_agree_with_plain_trueskill():
    rng = Random(1)
    for _ in range(100):
        skills, ranks = some_skills(rng, 4), [rng.randint(1, 3) for _ in range(4)]
        assert flat(rate(skills, ranks)) == pytest.approx(flat(plain(skills, ranks)), abs=0.01)


def test_the_order_of_seats_changes_nothing_to_the_last_bit():
    rng = Random(2)
    for _ in range(60):
        pool = some_skills(rng, 3)
        seats = [(rng.choice(pool), rng.randint(1, 3), rng.random() < 0.3) for _ in range(4)]
        expected = sorted(zip(seats, rate(*zip(*seats, strict=True)), strict=True))
        for order in permutations(seats):
            assert sorted(zip(order, rate(*zip(*order, strict=True)), strict=True)) == expected


@pytest.mark.parametrize("ranks", [[1, 1, 1, 1], [1, 2, 2, 2], [4, 1, 1, 1]])
def test_equal_players_who_tie_stay_equal(ranks):
    _, *tied = rate([NEW] * 4, ranks)
    assert tied[0] == tied[1] == tied[2] != NEW


def test_a_weak_bot_gains_nothing_by_crashing_beside_a_strong_one():
    finisher, strong, weak = Skill(25, 1), Skill(30, 1), Skill(0, 3)
    after = rate([finisher, strong, weak], [1, 2, 2], [False, True, True])
    assert after[0].mu > 25
    assert after[1].mu == pytest.approx(29.77, abs=0.01)
    assert -0.01 < after[2].mu < 0


def test_a_forfeiter_loses_whatever_its_rank():
    assert rate([NEW, NEW], [1, 2], [True, False]) == rate([NEW, NEW], [2, 1])


def test_nothing_is_rated_if_all_forfeit():
    skills = [Skill(20, 2), Skill(30, 3)]
    assert rate(skills, [1, 1], [True, True]) == skills


@pytest.mark.parametrize("gap", [50, 180, 181, 230, 1e3, 1e6])
@pytest.mark.parametrize("ranks", [[1, 2, 3], [3, 2, 1], [1, 1, 1], [1, 2, 2], [2, 3, 1]])
def test_no_upset_gives_an_error_or_a_nan(gap, ranks):
    skills = [Skill(0, 1), Skill(gap / 2, 0.2), Skill(gap, 1)]
    after = rate(skills, ranks)
    assert all(math.isfinite(mu) and 0 < sigma < 1.001 for mu, sigma in after)
    assert (after[0].mu > 0) == (ranks[0] <= max(ranks[1:]) and ranks != [3, 2, 1])


def test_a_greater_upset_moves_a_skill_steadily_further():
    gains = [rate([Skill(0, 1), Skill(gap, 1)], [1, 2])[0].mu for gap in range(150, 220)]
    steps = [after - before for before, after in pairwise(gains)]
    assert min(steps) == pytest.approx(max(steps), rel=0.01)
