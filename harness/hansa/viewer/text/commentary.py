"""A game in words: turn by turn, and how it came out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from hansa._engine import LAST_ROUND, POINTS_TO_END
from hansa.record import LAST_OUTPUT, Fault, Result, Score, forfeits
from hansa.text import count
from hansa.v1 import game_pb2 as pb
from hansa.viewer.replay import Replay, Step, one_line
from hansa.viewer.text.narration import Narrator
from hansa.viewer.text.words import capitalised, listing, score_parts

Kind = Literal["normal", "major", "minor", "note", "fault"]
"""A major decision affects the score. A minor one shows only in the caption under the board."""

_STAND_IN = "stand-in"
_MAJOR_VERBS = {
    pb.VERB_CLAIM,
    pb.VERB_OFFICE,
    pb.VERB_EXTRA_OFFICE,
    pb.VERB_GREEN_OFFICE,
    pb.VERB_UPGRADE,
    pb.VERB_TABLE,
}
FAULTS = {
    "startup": "it did not start",
    "timeout": "it ran out of time",
    "crash": "it crashed",
    "illegal": "it chose an illegal action",
    "protocol": "it broke the protocol",
    "memory": "it used too much memory",
}


class Line(NamedTuple):
    """Something that a seat did or said, and the moment at which it shows."""

    at: int
    seat: int
    kind: Kind
    text: str
    """Without its subject. For a note, the bot's own words."""
    by_stand_in: bool = False


@dataclass
class Turn:
    """A seat's turn, with the responses of the seats that it displaced."""

    round: int
    """0 for the setting up of the pawn."""
    seat: int
    at: int
    """How many actions came before it."""
    remark: str
    """Who played it, if the bot did not."""
    lines: list[Line] = field(default_factory=list)

    @property
    def when(self) -> str:
        """`Round 3`, or `Setup`."""
        return f"Round {self.round}" if self.round else "Setup"


@dataclass(frozen=True)
class Commentary:
    """A game in words. No text in it holds a control character or a line break."""

    title: str
    setting: str
    """The edition, the board, the seats, and the revision if its rules were corrected since."""
    names: list[str]
    turns: list[Turn]
    result: Result | None
    scores: list[Score]
    """The result's, or else as the board stands where the record stops."""
    score_parts: list[str]
    """The parts of a score on this board."""
    outcome: str
    divergence: str
    """Where the record departs from its rules. Empty if it does not."""
    notice: str
    """The same, and what that means for what is shown."""
    is_altered: bool
    """It diverges although this release has the rules and the board that it names."""

    @classmethod
    def of(cls, replay: Replay) -> Self:
        """Describe a replayed game."""
        record, setup = replay.record, replay.setup
        details = [setup.edition, setup.board.id, count(setup.seats, "seat")]
        if replay.rules.superseded:
            details.append(replay.rules.revision_label)
        unknown_rules = (
            record.get("rules", setup.rules) != setup.rules
            or record.get("board_hash", setup.board.hash) != setup.board.hash
        )
        return cls(
            title=f"Game {record['id']}" if "id" in record else "Game record",
            setting=one_line(" · ".join(details)),
            names=replay.names,
            turns=_turns(replay),
            result=replay.result,
            scores=replay.result["scores"] if replay.result else replay.positions[-1].scores,
            score_parts=score_parts(setup.board),
            outcome=_outcome(replay),
            divergence=one_line(str(replay.divergence or "")),
            notice=_notice(replay),
            is_altered=replay.divergence is not None and not unknown_rules,
        )

    def sentence(self, line: Line, turn: Turn | None = None) -> str:
        """A line with its subject, which is left out within the seat's own `turn`."""
        own = turn is not None and turn.seat == line.seat
        if line.kind == "note":
            return f"“{line.text}”" if own else f"{self.names[line.seat]}: “{line.text}”"
        if line.by_stand_in and not (own and turn and turn.remark == _STAND_IN):
            return f"{self.names[line.seat]}'s stand-in {line.text}"
        if own and line.kind != "fault":
            return capitalised(line.text)
        return f"{self.names[line.seat]} {line.text}"

    @property
    def faults(self) -> list[Line]:
        """The lines that report a forfeit."""
        return [line for turn in self.turns for line in turn.lines if line.kind == "fault"]


def _turns(replay: Replay) -> list[Turn]:
    turns: list[Turn] = []
    for moment, line in _lines(replay):
        round_, seat = replay.positions[moment].turn
        if not turns or (turns[-1].round, turns[-1].seat) != (round_, seat):
            turns.append(Turn(round_, seat, moment, _remark(replay, moment, seat)))
        turns[-1].lines.append(line)
    for turn in turns:
        if not any(line.kind in ("normal", "major") for line in turn.lines):
            turn.lines = [_as_pass(replay, line) for line in turn.lines]
    return turns


def _as_pass(replay: Replay, line: Line) -> Line:
    if line.kind == "minor" and replay.steps[line.at - 1].action.verb == pb.VERB_END:
        return line._replace(kind="normal", text="passes.")
    return line


def _lines(replay: Replay) -> Iterator[tuple[int, Line]]:
    """Every line, with the moment before it."""
    narrator = Narrator(replay.setup.board, replay.names)
    remarks = defaultdict(list)
    out_at = forfeits(replay.record)
    for note in replay.record.get("notes", []):
        shown = min(
            note["at"] + 1, replay.last, max(note["at"], out_at.get(note["seat"], replay.last))
        )
        remarks[note["at"]].append(Line(shown, note["seat"], "note", one_line(note["text"])))
    for fault in replay.record.get("faults", []):
        remarks[fault["at"]].append(Line(fault["at"], fault["seat"], "fault", _forfeit(fault)))
    for moment in range(replay.last + 1):
        for line in remarks.get(moment, ()):
            yield moment, line
        if moment < replay.last:
            step = replay.steps[moment]
            is_out = out_at.get(step.seat, replay.last) <= moment
            yield (
                moment,
                Line(moment + 1, step.seat, kind_of(step), narrator.describe(step), is_out),
            )


def kind_of(step: Step) -> Kind:
    """How much a decision matters."""
    verb = step.action.verb
    if verb == pb.VERB_DONE:
        return "normal" if step.before.phase == pb.PHASE_REWARD else "minor"
    if verb in (pb.VERB_END, pb.VERB_LIFT):
        return "minor"
    return "major" if verb in _MAJOR_VERBS else "normal"


def _forfeit(fault: Fault) -> str:
    cause, _, output = fault["detail"].partition(LAST_OUTPUT)
    detail = one_line(" ".join([cause, *output.splitlines()[-1:]]))
    reason = FAULTS[fault["kind"]]
    return f"forfeits: {reason}{f' ({detail})' if detail else ''}."


def _remark(replay: Replay, moment: int, seat: int) -> str:
    if forfeits(replay.record).get(seat, moment) < moment:
        return _STAND_IN
    return "opening" if moment < replay.record.get("opening", 0) else ""


def _outcome(replay: Replay) -> str:
    result = replay.result
    if result is None:
        return "The record stops before the end of the game. The scores are as the board stands."
    causes = {
        "points": f"a seat reached {POINTS_TO_END} points in play",
        "cities": f"{replay.setup.board.completed_cities_limit} cities were completed",
        "markers": "the bag of markers ran out",
        "rounds": f"it reached the limit of {LAST_ROUND} rounds",
        "stall": f"no piece had moved for {count(replay.rules.stall, 'round')}",
        "forfeit": "forfeits left fewer than two seats",
    }
    ending = listing([causes.get(cause) or one_line(cause) for cause in result["ending"]])
    forfeited = {fault["seat"] for fault in replay.record.get("faults", [])}
    winners = [s for s, rank in enumerate(result["ranks"]) if rank == 1 and s not in forfeited]
    if not winners:
        return f"Nobody wins: {ending}."
    names = listing([replay.names[seat] for seat in winners])
    totals = [
        score["total"] for seat, score in enumerate(result["scores"]) if seat not in forfeited
    ]
    total = result["scores"][winners[0]]["total"]
    verb = "wins" if len(winners) == 1 else "share the win"
    manner = ", on the tie-break" if totals.count(total) > len(winners) else ""
    return f"{names} {verb} with {count(total, 'point')}{manner}. The game ended when {ending}."


def _notice(replay: Replay) -> str:
    if replay.divergence is None:
        return ""
    shown = f"It is shown up to there, after {count(replay.last, 'action')}"
    stored = ", with the result that was stored" if "result" in replay.record else ""
    return f"{capitalised(one_line(str(replay.divergence)))} {shown}{stored}."
