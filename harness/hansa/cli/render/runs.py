"""How each kind of run is shown: its heading, its live view and its outcome."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import typer
from rich.console import RenderableType

from hansa.cli.render import tuning, verdict
from hansa.cli.render.output import INTERRUPTED, say, warn
from hansa.cli.render.progress import RunDisplay
from hansa.cli.render.standings import live_ladder, live_standings, show_ladder, show_standings
from hansa.contest.compare import Comparison
from hansa.contest.ladder import LadderSession
from hansa.contest.runner import resume_command
from hansa.contest.schedule import Schedule
from hansa.contest.tournament import Tournament
from hansa.contest.tune.schedule import Tuning
from hansa.text import count
from hansa.units import format_duration


@contextmanager
def watching(as_json: bool) -> Iterator[RunDisplay]:
    """An observer for one run. After Ctrl-C it says where the run stands, and exits."""
    display = RunDisplay(_heading, _live_view)
    try:
        with closing(display):
            yield display
    except KeyboardInterrupt:
        schedule = display.first_schedule
        if isinstance(schedule, LadderSession):
            say("Stopped. Finished games are stored and rated.")
            if schedule.request.games is None and schedule.request.seconds is None:
                show_outcome(schedule, as_json)  # Ctrl-C is its normal end
                raise typer.Exit from None
        elif schedule is not None:
            if isinstance(schedule, Comparison):
                verdict.show_verdict(schedule, as_json)
            elif isinstance(schedule, Tuning):
                tuning.show_result(schedule, as_json)
            command = resume_command(schedule.arena, schedule.run)
            say(f"Stopped. Finished games are stored. To continue: {command}")
        raise typer.Exit(INTERRUPTED) from None


def show_outcome(schedule: Schedule, as_json: bool) -> None:
    """Print the verdict, the leaderboard or the standings."""
    arena, run = schedule.arena, schedule.run
    match schedule:
        case Comparison():
            verdict.show_verdict(schedule, as_json)
            if schedule.cannot_start:
                raise typer.Exit(1)
        case Tuning():
            tuning.show_result(schedule, as_json)
        case LadderSession():
            show_ladder(arena, run.ladder_id, as_json)
        case Tournament():
            show_standings(arena, arena.runs.by_id(run.id), as_json)
            if names := ", ".join(version.label for version in schedule.lacking):
                warn(
                    f"These standings lack the games of {names}, which did not build. Once that "
                    f"is fixed, play them with: {resume_command(arena, run)}"
                )


def _live_view(schedule: Schedule) -> RenderableType:
    match schedule:
        case Comparison():
            return verdict.live(schedule)
        case Tuning():
            return tuning.live(schedule)
        case LadderSession():
            return live_ladder(schedule.arena, schedule.run.ladder_id)
        case _:
            return live_standings(schedule.arena, schedule.run)


def _heading(schedule: Schedule) -> str:
    run, total, done = schedule.run, schedule.total or 0, len(schedule.stored)
    match schedule:
        case Comparison():
            return verdict.heading(schedule)
        case Tuning():
            return tuning.heading(schedule)
        case LadderSession(request=request):
            what = f"playing {_length(request.games, request.seconds)}"
        case _:
            games = f"{total - done:,} of {total:,} games" if done else count(total, "game")
            what = f"{games} to play, {count(len(run.players), 'bot')}"
    rules = run.rules
    kept = f" It keeps its {rules.revision_label}." if rules.superseded else ""
    return f"{run.name}: {what} at {rules.summary}.{kept}"


def _length(games: int | None, seconds: float | None) -> str:
    if seconds is None:
        return "until Ctrl-C" if games is None else count(games, "game")
    time = f"for {format_duration(seconds)}"
    return time if games is None else f"up to {count(games, 'game')} {time}"
