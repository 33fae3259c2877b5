//! What a position is worth: the score as it stands, and what the rest of the game may add.

use hansa_core::{Ability, Board, Rules, Seat, State, Word, POINTS_LIMIT};

/// Added for a won game, and taken off for a lost one.
const WINNING: f32 = 8.0;

/// How much of the game is still to come, from 1 down to 0, by the nearest of the endings (E1).
pub(crate) fn horizon(rules: &Rules, state: &State) -> f32 {
    let points = rules.seats().map(|seat| state.seat(seat).points).max().unwrap_or(0);
    let by_points = f32::from(points) / f32::from(POINTS_LIMIT);
    let by_cities =
        state.completed_cities().len() as f32 / rules.board().completed_cities_limit() as f32;
    let by_markers = 1.0 - (state.bag_size() + 1) as f32 / 14.0;
    (1.0 - by_points.max(by_cities).max(by_markers)).max(0.0)
}

/// What the step from `upgrades` is worth, in points, with the whole game ahead.
pub(crate) fn upgrade_gain(ability: Ability, upgrades: u8) -> f32 {
    let gains: &[f32] = match ability {
        Ability::Keys => &[5.0, 2.0, 4.0, 4.0],
        Ability::Actions => &[16.0, 5.0, 10.0, 4.0, 5.0],
        Ability::Privilege => &[5.0, 4.0, 2.0],
        Ability::Book => &[5.0, 3.5, 2.0],
        Ability::Bags => &[6.0, 3.5, 1.5],
    };
    gains.get(usize::from(upgrades)).copied().unwrap_or(0.0)
}

/// `seat`'s lead: mostly over its best rival, and partly over the mean one.
pub(crate) fn lead(rules: &Rules, state: &State, seat: Seat) -> f32 {
    let scores = state.scores(rules);
    let horizon = if state.is_over() { 0.0 } else { horizon(rules, state) };
    let controlled = state.controlled_cities();
    let worth = |seat: Seat| {
        let tolls =
            controlled[seat.index()].iter().map(|city| tolls(rules.board(), city)).sum::<f32>();
        f32::from(scores[seat.index()].total())
            + horizon * (tolls + abilities(state, seat))
            + (4.0 * horizon).min(1.0) * means(state, seat)
    };
    let (best, sum) = rules
        .seats()
        .filter(|&other| other != seat)
        .map(worth)
        .fold((f32::MIN, 0.0), |(best, sum), rival| (best.max(rival), sum + rival));
    let lead = worth(seat) - 0.6 * best - 0.4 * sum / (rules.seat_count() - 1) as f32;
    match state.is_over() {
        true if state.ranks(rules)[seat.index()] == 1 => lead + WINNING,
        true => lead - WINNING,
        false => lead,
    }
}

/// The points that controlling a city may bring over a whole game (C3).
pub(crate) fn tolls(board: &Board, city: hansa_core::CityId) -> f32 {
    let city = board.city(city);
    let busy = !city.abilities.is_empty()
        || city.neighbours.iter().any(|next| !board.city(next).abilities.is_empty());
    0.5 * city.routes.len() as f32 + if busy { 3.0 } else { 0.0 }
}

fn abilities(state: &State, seat: Seat) -> f32 {
    let held = state.seat(seat);
    let steps = |&ability| (0..held.upgrades(ability)).map(move |step| upgrade_gain(ability, step));
    Ability::ALL.iter().flat_map(steps).sum()
}

/// Pieces and markers that are ready to use: the actions that it took to get them there.
fn means(state: &State, seat: Seat) -> f32 {
    let held = state.seat(seat);
    0.25 * f32::from(held.supply.total())
        + 0.7 * state.houses_of(seat).len().min(8) as f32
        + 1.5 * f32::from(held.unused_markers.total())
        - shortage(in_play(state, seat))
}

/// A seat's pieces that no office, desk or table holds.
pub(crate) fn in_play(state: &State, seat: Seat) -> usize {
    in_hand(state, seat) + state.houses_of(seat).len()
}

/// Those of them in its supply and stock.
pub(crate) fn in_hand(state: &State, seat: Seat) -> usize {
    usize::from(state.seat(seat).supply.total() + state.seat(seat).stock.total())
}

/// What it costs to have so few pieces in play. With two, a seat hardly ever fills a route again.
pub(crate) fn shortage(pieces: usize) -> f32 {
    [40.0, 34.0, 24.0, 11.0, 4.5, 1.5, 0.5].get(pieces).copied().unwrap_or(0.0)
}
