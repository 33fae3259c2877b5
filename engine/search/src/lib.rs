//! Plans a whole move by Monte Carlo search.
//!
//! A quick player with a taste for good routes (`pilot`) proposes many different moves. Each is
//! tried in playouts by that same player, a few rounds deep, and scored by `judge`. The worse half
//! is dropped again and again, so that most playouts go to the closest contest.
//!
//! Every playout shuffles the hidden markers first, so a plan depends only on what is public.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod budget;
mod judge;
mod pilot;
mod prospects;

use hansa_core::{ActionId, Rng, Rules, Seat, State};

pub use budget::Budget;
use budget::Meter;
use pilot::Pilot;

/// How the search spends its budget.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// How many rounds a playout looks ahead.
    pub depth: usize,
    /// How many moves are compared, at most.
    pub width: usize,
}

/// A move, and what the playouts made of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// To be played in order. They stop where the move ends or another seat must decide.
    pub actions: Vec<ActionId>,
    /// The expected lead over the other seats, roughly in points.
    pub lead: f32,
    /// How many playouts the whole search made.
    pub playouts: usize,
}

struct Candidate {
    actions: Vec<ActionId>,
    after: State,
    total: f32,
    playouts: usize,
}

impl Candidate {
    fn mean(&self) -> f32 {
        self.total / self.playouts.max(1) as f32
    }
}

/// Proposals for each move that is wanted. Many of them repeat an earlier one.
const PROPOSALS: usize = 4;
/// The part of the budget that may go to proposing.
const PROPOSING: f32 = 0.1;

/// The best move found for the seat to act; no actions once the game is over.
pub fn plan(rules: &Rules, state: &State, budget: Budget, settings: Settings, seed: u64) -> Plan {
    let Some(seat) = state.to_act() else { return Plan::default() };
    let (mut meter, mut rng) = (Meter::start(budget), Rng::new(seed));
    let mut root = *state;
    root.resample(&mut rng);
    let mut candidates = propose(rules, &root, settings.width, &meter, &mut rng);
    let stages = candidates.len().next_power_of_two().ilog2();
    for stage in 1..=stages {
        'stage: while meter.used() < stage as f32 / stages as f32 {
            // All candidates meet the same luck, so that their differences stand out sooner.
            let luck = rng.bits();
            for candidate in &mut candidates {
                candidate.total += playout(rules, candidate.after, seat, root, settings, luck);
                candidate.playouts += 1;
                if meter.count_playout() >= 1.0 {
                    break 'stage;
                }
            }
        }
        if candidates.iter().any(|candidate| candidate.playouts > 0) {
            candidates.retain(|candidate| candidate.playouts > 0);
        }
        candidates.sort_by(|a, b| b.mean().total_cmp(&a.mean()));
        candidates.truncate(candidates.len().div_ceil(2));
    }
    let best = candidates.swap_remove(0);
    let lead = if best.playouts > 0 { best.mean() } else { judge::lead(rules, &best.after, seat) };
    Plan { actions: best.actions, lead, playouts: meter.playouts() }
}

/// Moves with different outcomes, from the pilot's own choice to ever wilder ones.
fn propose(
    rules: &Rules,
    root: &State,
    width: usize,
    meter: &Meter,
    rng: &mut Rng,
) -> Vec<Candidate> {
    let width = meter.affordable(width);
    let mut candidates: Vec<Candidate> = Vec::with_capacity(width);
    for attempt in 0..PROPOSALS * width {
        let daring = (attempt as f32 / width as f32).sqrt();
        let mut pilot = Pilot::for_proposal(rules, daring, rng.bits());
        let (mut after, mut actions) = (*root, Vec::new());
        while after.to_act() == root.to_act() {
            actions.push(pilot.step(&mut after));
        }
        if candidates.iter().all(|known| known.after != after) {
            candidates.push(Candidate { actions, after, total: 0.0, playouts: 0 });
        }
        if candidates.len() == width || meter.used() > PROPOSING {
            break;
        }
    }
    candidates
}

/// Plays on until `depth` rounds after `root`, and gives `seat`'s lead there.
fn playout(
    rules: &Rules,
    mut state: State,
    seat: Seat,
    root: State,
    settings: Settings,
    luck: u64,
) -> f32 {
    let mut rng = Rng::new(luck);
    state.resample(&mut rng);
    let mut pilot = Pilot::for_playout(rules, rng.bits());
    let stop = (usize::from(root.round()).saturating_add(settings.depth), seat);
    while !state.is_over() && (usize::from(state.round()), state.turn_seat()) <= stop {
        pilot.step(&mut state);
    }
    judge::lead(rules, &state, seat)
}
