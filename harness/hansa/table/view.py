"""All that a table's page is sent. It is made from public positions, never from the deal."""

import threading
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from hansa.game import Game
from hansa.record import Record, RecordedPlayer, forfeits
from hansa.store import Run
from hansa.table import guide
from hansa.table.choices import choices
from hansa.table.request import HUMAN, TablePlan
from hansa.table.table import Snapshot, Table
from hansa.v1 import game_pb2 as pb
from hansa.viewer import commentary_of
from hansa.viewer.board.drawing import drawing_of
from hansa.viewer.board.suggestion import suggestion
from hansa.viewer.frames import Frame, position_cells, turn_marks
from hansa.viewer.markup import join
from hansa.viewer.page.table import table_markup
from hansa.viewer.replay import Position, Step, seat_names, steps_between
from hansa.viewer.text.commentary import FAULTS, kind_of
from hansa.viewer.text.narration import Narrator
from hansa.viewer.text.turns import sentences, told_steps
from hansa.viewer.text.words import ordinal

_MOST_FRAMES = 200
"""A page that is further behind skips the earlier ones."""
_LOGGED = 100
_HINT_EFFORT = 1500


class View:
    """Any thread may use it. It keeps the positions so far, so an answer costs only what is new."""

    def __init__(self, table: Table) -> None:
        self._table, self._lock = table, threading.Lock()
        start = Game.from_record({**table.now.record, "faults": []}, at=0)
        self.setup: pb.Setup = start.setup()
        self.names = names_at(table.run)
        self._drawing, self._narrator = (
            drawing_of(self.setup),
            Narrator(self.setup.board, self.names),
        )
        self._games, self._positions = [start], [Position.of(start)]
        self._actions: list[int] = []
        self._steps: list[Step] = []
        self._log: list[dict[str, Any] | None] = []
        self._final = ""

    def markup(self) -> dict[str, Markup]:
        """The board, the seats and the other parts, at the start. `state` fills them in."""
        cells = position_cells(self._drawing, self._positions[0])
        return table_markup(self._drawing, self.names, cells)

    def state(self, shown: int | None) -> dict[str, Any]:
        """How the game stands, for a page that shows the position after `shown` actions."""
        now = self._table.now
        with self._lock:
            self._follow(now)
            steps, log = self._steps, [line for line in self._log[-_LOGGED:] if line]
            first = len(steps) if shown is None else min(shown + 1, len(steps))
            frames = self._frames(now, steps, max(first, len(steps) - _MOST_FRAMES))
        state = {"version": now.version, "at": len(steps), "frames": frames, "log": log}
        state["forfeits"] = [
            f"{self.names[fault['seat']]} has forfeited: {FAULTS[fault['kind']]}."
            for fault in now.record.get("faults", [])
        ]
        return state | self._decision(now)

    def hint(self, now: Snapshot) -> dict[str, Any]:
        """The champion's turn, in words and as shapes for the board."""
        from hansa import search

        game = now.game
        steps = told_steps(game, search.best_move(game, effort=_HINT_EFFORT))
        return {
            "by": "The champion" if search.has_network(game) else "The planner",
            "steps": sentences(game, steps, self.names),
            "shapes": join(suggestion(self._drawing, steps)),
        }

    def named_record(self, now: Snapshot) -> Record:
        """A finished game, with its seats named as they were at the table."""
        return {**now.record, "players": _players(self._table.run)}

    def _outcome(self, now: Snapshot) -> str:
        self._final = self._final or commentary_of(self.named_record(now)).outcome
        return self._final

    def _follow(self, now: Snapshot) -> None:
        """Drop what was taken back, and add what is new."""
        history = now.game.history()
        pairs = enumerate(zip(self._actions, history, strict=False))
        same = next((at for at, (a, b) in pairs if a != b), min(len(self._actions), len(history)))
        del self._games[same + 1 :], self._positions[same + 1 :], self._log[same:]
        for action in history[same:]:
            self._games.append(game := self._games[-1].copy())
            game.apply(action)
            self._positions.append(Position.of(game))
        # A step can depend on the earlier ones of its turn.
        start = self._start_of_turn(same)
        actions = [self.setup.actions[each] for each in history[start:]]
        self._steps = self._steps[:start] + list(steps_between(actions, self._positions[start:]))
        for at, step in enumerate(self._steps[same:], same + 1):
            line = {"at": at, "seat": step.seat, "text": self._sentence(now, at, step)}
            self._log.append(None if kind_of(step) == "minor" else line)
        self._actions = history

    def _start_of_turn(self, moment: int) -> int:
        while moment and self._positions[moment - 1].turn == self._positions[moment].turn:
            moment -= 1
        return moment

    def _frames(self, now: Snapshot, steps: list[Step], first: int) -> list[dict[str, Any]]:
        """From the moment `first` on. The first has all its cells, and the others their changes."""
        whole = [self._cells(now, steps, moment) for moment in range(first, len(steps) + 1)]
        frames = []
        for moment, (old, new) in enumerate(pairwise([{}, *whole]), first):
            changes = {key: new.get(key, "") for key in old | new if old.get(key) != new.get(key)}
            step = steps[moment - 1] if moment else None
            is_rivals = step is not None and step.seat not in self._table.plan.people
            is_paced = step is not None and is_rivals and step.action.verb != pb.VERB_END
            caption = self._sentence(now, moment, step) if step else ""
            frames.append({"at": moment, "cells": changes, "caption": caption, "paced": is_paced})
        return frames

    def _cells(self, now: Snapshot, steps: list[Step], moment: int) -> Frame:
        is_last = moment == len(steps)
        cells = position_cells(
            self._drawing, Position.of(now.game) if is_last else self._positions[moment]
        )
        start = self._start_of_turn(max(0, moment - 1))
        for marks in list(turn_marks(self._drawing, steps[start:moment]))[-1:]:
            cells |= marks
        for seat, at in forfeits(now.record).items():
            cells[f"seat{seat}.forfeited"] = "forfeited" * (at <= moment)
        if is_last and (result := now.game.result()):
            cells |= {f"seat{seat}.rank": ordinal(r) for seat, r in enumerate(result["ranks"])}
        return cells

    def _sentence(self, now: Snapshot, at: int, step: Step) -> str:
        is_out = forfeits(now.record).get(step.seat, at) < at
        subject = self.names[step.seat] + "'s stand-in" * is_out
        return f"{subject} {self._narrator.describe(step)}"

    def _decision(self, now: Snapshot) -> dict[str, Any]:
        game, state = now.game, now.game.state()
        if now.is_stored:
            return {"prompt": self._outcome(now), "over": True}
        if not self._table.asks_person(now):
            who = "" if game.to_act is None else self.names[game.to_act]
            return {"prompt": now.status or (f"{who} is thinking…" if who else "Scoring…")}
        verbs = {self.setup.actions[action].verb for action in game.legal_actions()}
        whose = f"{self.names[state.to_act]}: " * (len(self._table.plan.people) > 1)
        return {
            "seat": state.to_act,
            "prompt": whose + guide.prompt(self.setup.board, state, verbs),
            "choices": [choice._asdict() for choice in choices(game, self.setup)],
            "lessons": [each._asdict() for each in guide.lessons(self.setup.board, state, verbs)],
            "can_take_back": len(now.record["actions"]) > now.settled,
        }


def _players(run: Run) -> list[RecordedPlayer]:
    """As the table calls them: a level by its name, and a bot without the record's seed."""
    return [
        RecordedPlayer(
            name="Player" if word == HUMAN else word or player.label, version=None, hash=""
        )
        for word, player in zip(TablePlan.of(run).words, run.players, strict=True)
    ]


def names_at(run: Run) -> list[str]:
    """Those of a table's seats."""
    return seat_names(_players(run), run.rules.seats)
