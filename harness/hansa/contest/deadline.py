"""The tournaments of a deadline in `arena.toml`, which its marks come from."""

import dataclasses
import shlex
from dataclasses import dataclass
from itertools import chain, count

from hansa.config import Play, load_config
from hansa.contest.events import LateEntries, MarksReplaced
from hansa.contest.request import Setup
from hansa.contest.tournament import TournamentPlan, TournamentRequest
from hansa.errors import HansaError
from hansa.spec import Rules
from hansa.store import Arena, Player, Run
from hansa.submissions.eligibility import lineup, require_eligible
from hansa.submissions.season import Season, Stage


@dataclass(frozen=True, kw_only=True)
class DeadlineRequest(TournamentRequest):
    """Plays `deadline` for marks.

    If it was played before, some entrant must have a version that has not played. Against a fixed
    field only those versions play, on the first run's terms. A round robin is played again in full.
    """

    replace: bool = False
    """Play all entrants as if the deadline had not been played."""

    def choose_settings(self, arena: Arena) -> Play:
        earlier = self._earlier(arena, self._stage(arena))
        if earlier and TournamentPlan.of(earlier[0]).field:
            return load_config(arena.path, self.flags.overridden_by(earlier[0].limits)).play
        return super().choose_settings(arena)

    def create(self, setup: Setup) -> Run:
        arena = setup.arena
        if self.name is not None:
            arena.runs.check_name(self.name)  # before any bot is built
        field = setup.players(self.field, submit=True, activate=False)
        with arena.transaction():
            stage = self._stage(arena)
            entered = self._entered(setup, field)
            if all(player.version.entrant_id is None for player in entered):
                raise HansaError(
                    f"No entrant has handed in a bot for {stage.name}, so there is nothing to "
                    "play. `hansa entrant uploads` shows what came, and when."
                )
            earlier = self._earlier(arena, stage)
            unplayed = _unplayed(arena, stage, earlier, entered) if earlier else entered
            late = bool(earlier and TournamentPlan.of(earlier[0]).field)
            name = self.name or _free_name(arena, stage.name + "-late" * late)
            named = dataclasses.replace(self, name=name)
            if late:
                run = named._create_late_run(setup, earlier[0], unplayed, field)
            else:
                run = named._create_run(setup, entered, field)
                if replaced := stage.runs(arena):
                    setup.observer(MarksReplaced(replaced[0].run))
            arena.deadlines.add_run(stage.save(arena), run, stage.at, late=late)
            return run

    def _stage(self, arena: Arena) -> Stage:
        return Season(arena).get(self.deadline or "")

    def _earlier(self, arena: Arena, stage: Stage) -> list[Run]:
        return [] if self.replace else [each.run for each in stage.runs(arena)]

    def _create_late_run(
        self, setup: Setup, first: Run, late: list[Player], typed_field: list[Player]
    ) -> Run:
        """Each late bot meets the opponents that each bot of `first` met, in the same seats."""
        plan = TournamentPlan.of(first)
        field = list(first.players[-plan.field :])
        if differing := self._differences(first, plan, set(typed_field or field) == set(field)):
            raise HansaError(
                f"A late entry plays on the terms of {first.name}, and {', '.join(differing)} "
                "would change them. Leave that out, or add --replace to play everyone again."
            )
        require_eligible(setup.arena, first.rules, [player.version for player in field])
        setup.observer(LateEntries(first, [player.version for player in late]))
        candidates = len(first.players) - plan.field
        request = dataclasses.replace(
            self,
            rules=first.rules,
            rounds=None if plan.games else plan.rounds,
            games=plan.games and -(-plan.games // candidates) * len(late),
            opening=plan.opening,
            private=self.private or first.private,
        )
        same_limits = dataclasses.replace(setup, limits=first.limits)
        return request._create_run(same_limits, late, field, seated_like=first.id)

    def _differences(self, first: Run, plan: TournamentPlan, same_field: bool) -> list[str]:
        """The flags that were given with another value than in `first`."""
        rules = first.rules
        terms = vars(rules) | vars(first.limits) | plan.model_dump() | {"board": rules.board_hash}
        given = vars(self.flags) | {
            "edition": self.flags.edition and self.flags.edition.strip().lower(),
            "board": self.flags.board
            and Rules.choose(rules.seats, rules.edition, self.flags.board).board_hash,
            "rounds": self.rounds,
            "games": self.games,
            "opening": self.opening or None,
        }
        keys = [key for key in terms if given.get(key) not in (None, terms[key])]
        return [f"--{key.replace('_', '-')}" for key in keys + ["field"] * (not same_field)]


def _unplayed(
    arena: Arena, stage: Stage, earlier: list[Run], entered: list[Player]
) -> list[Player]:
    """The entrants' players that could have been in an earlier run, and were not. Never empty."""
    played = {player for run in earlier for player in run.players}
    new = [each for each in entered if each.version.entrant_id is not None and each not in played]
    eligible = lineup(arena, earlier[0].rules, [player.version for player in new]).eligible
    if eligible:
        return [player for player in new if player.version in eligible]
    unfinished = [run.name for run in earlier if not run.finished]
    step = shlex.join(["hansa", *(["resume", unfinished[0]] if unfinished else ["marks"])])
    raise HansaError(
        f"{stage.name} has its tournament, {earlier[0].name}, and no entrant has another version "
        f"to play. Run `{step}`, or add --replace to play everyone again."
    )


def _free_name(arena: Arena, stem: str) -> str:
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if arena.runs.named(name) is None)
