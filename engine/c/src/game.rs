//! `HansaGame`: a position to read, copy and play on.

use std::ffi::c_char;

use hansa_core::{Phase, Rng, Rules, State, Word};

use crate::boundary::{fill, fill_text, given, handle, number, read_bytes, read_text, Fallible};
use crate::json;
use crate::rules::known_action;

/// Searches copy it often, so it keeps no history.
#[derive(Clone)]
pub struct Game {
    rules: Rules,
    state: State,
}

impl Game {
    fn at(rules: Option<&Rules>, state: &[u8], seed: u64) -> Fallible<Game> {
        let rules = given(rules, "rules")?.clone();
        Ok(Game { state: State::from_wire(&rules, state, &mut Rng::new(seed))?, rules })
    }
}

/// `HansaScore`: the parts and the total, in the order of `Score::named`.
type Score = [u32; 8];

fn read(game: Option<&Game>, body: impl FnOnce(&State, &Rules) -> Fallible<usize>) -> i32 {
    number(|| given(game, "game").and_then(|game| body(&game.state, &game.rules)))
}

fn change(game: Option<&mut Game>, body: impl FnOnce(&mut State, &Rules) -> Fallible<()>) -> i32 {
    number(|| given(game, "game").and_then(|game| body(&mut game.state, &game.rules)).map(|()| 0))
}

#[no_mangle]
pub unsafe extern "C" fn hansa_game_from_json(
    rules: Option<&Rules>,
    line: *const c_char,
    seed: u64,
) -> *mut Game {
    handle(|| Game::at(rules, &json::state_of(read_text(line, "line")?)?, seed))
}

#[no_mangle]
pub unsafe extern "C" fn hansa_game_from_proto(
    rules: Option<&Rules>,
    state: *const u8,
    length: usize,
    seed: u64,
) -> *mut Game {
    handle(|| Game::at(rules, read_bytes(state, length, "state")?, seed))
}

#[no_mangle]
pub extern "C" fn hansa_game_new(rules: Option<&Rules>, seed: u64) -> *mut Game {
    handle(|| {
        let rules = given(rules, "rules")?.clone();
        Ok(Game { state: *hansa_core::Game::new(rules.clone(), seed).state(), rules })
    })
}

#[no_mangle]
pub extern "C" fn hansa_game_copy(game: Option<&Game>) -> *mut Game {
    handle(|| given(game, "game").cloned())
}

#[no_mangle]
pub extern "C" fn hansa_game_free(_game: Option<Box<Game>>) {}

#[no_mangle]
pub extern "C" fn hansa_apply(game: Option<&mut Game>, action: u32) -> i32 {
    change(game, |state, rules| {
        let applied = state.apply(rules, known_action(rules, action)?);
        applied.map_err(|why| why.explain(rules.board()).into())
    })
}

#[no_mangle]
pub extern "C" fn hansa_resample(game: Option<&mut Game>, seed: u64) -> i32 {
    change(game, |state, _| {
        state.resample(&mut Rng::new(seed));
        Ok(())
    })
}

#[no_mangle]
pub extern "C" fn hansa_play_out(game: Option<&mut Game>, seed: u64) -> i32 {
    change(game, |state, rules| {
        state.play_out(rules, &mut Rng::new(seed));
        Ok(())
    })
}

#[no_mangle]
pub extern "C" fn hansa_phase(game: Option<&Game>) -> i32 {
    read(game, |state, _| Ok(1 + Phase::ALL.iter().take_while(|&&p| p != state.phase()).count()))
}

#[no_mangle]
pub extern "C" fn hansa_to_act(game: Option<&Game>) -> i32 {
    read(game, |state, _| Ok(state.to_act().ok_or("the game is over")?.index()))
}

#[no_mangle]
pub unsafe extern "C" fn hansa_legal_actions(
    game: Option<&Game>,
    actions: *mut u32,
    capacity: usize,
) -> i32 {
    read(game, |state, rules| {
        fill(actions, capacity, state.legal(rules).iter().map(|id| id.0.into()))
    })
}

#[no_mangle]
pub unsafe extern "C" fn hansa_scores(
    game: Option<&Game>,
    scores: *mut Score,
    capacity: usize,
) -> i32 {
    read(game, |state, rules| {
        let seats = state.scores(rules).into_iter().take(rules.seat_count());
        fill(scores, capacity, seats.map(|score| score.named().map(|(_, points)| points.into())))
    })
}

#[no_mangle]
pub unsafe extern "C" fn hansa_ranks(game: Option<&Game>, ranks: *mut u32, capacity: usize) -> i32 {
    read(game, |state, rules| {
        fill(
            ranks,
            capacity,
            state.ranks(rules).map(u32::from).into_iter().take(rules.seat_count()),
        )
    })
}

#[no_mangle]
pub unsafe extern "C" fn hansa_house_owners(
    game: Option<&Game>,
    owners: *mut i32,
    capacity: usize,
) -> i32 {
    read(game, |state, rules| {
        let pieces = rules.board().houses().iter().map(|house| state.piece_at(house));
        fill(
            owners,
            capacity,
            pieces.map(|piece| piece.map_or(-1, |piece| piece.seat.index() as i32)),
        )
    })
}

#[no_mangle]
pub unsafe extern "C" fn hansa_state_proto(
    game: Option<&Game>,
    bytes: *mut u8,
    capacity: usize,
) -> i32 {
    read(game, |state, rules| fill(bytes, capacity, state.to_wire(rules)))
}

#[no_mangle]
pub unsafe extern "C" fn hansa_state_json(
    game: Option<&Game>,
    text: *mut c_char,
    capacity: usize,
) -> i32 {
    read(game, |state, rules| fill_text(text, capacity, &json::state_text(&state.to_wire(rules))?))
}
