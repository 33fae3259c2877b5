//! How much a search may spend, and how much it has spent.

use std::time::{Duration, Instant};

/// The search stops at whichever limit comes first.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// On the clock. It is overrun by at most one playout.
    pub time: Duration,
    /// With a time that is never reached, this makes the search repeatable.
    pub playouts: usize,
}

impl Budget {
    /// What one playout takes, about. It only sizes the search; the clock is what ends it.
    const PLAYOUT: Duration = Duration::from_micros(100);
}

/// A move is worth comparing only if it can get so many playouts.
const PLAYOUTS_A_MOVE: usize = 24;

pub(crate) struct Meter {
    budget: Budget,
    began: Instant,
    playouts: usize,
}

impl Meter {
    pub fn start(budget: Budget) -> Self {
        Self { budget, began: Instant::now(), playouts: 0 }
    }

    /// The part of the budget that is gone, from 0 to 1 and beyond.
    pub fn used(&self) -> f32 {
        let playouts = self.playouts as f32 / self.budget.playouts.max(1) as f32;
        if self.budget.time == Duration::MAX {
            return playouts;
        }
        playouts.max(self.began.elapsed().as_secs_f32() / self.budget.time.as_secs_f32().max(1e-6))
    }

    /// Notes a playout, and gives the part used.
    pub fn count_playout(&mut self) -> f32 {
        self.playouts += 1;
        self.used()
    }

    pub fn playouts(&self) -> usize {
        self.playouts
    }

    /// How many of `moves` the budget can compare; at least one.
    pub fn affordable(&self, moves: usize) -> usize {
        let in_time = self.budget.time.div_duration_f32(Budget::PLAYOUT) as usize;
        (in_time.min(self.budget.playouts) / PLAYOUTS_A_MOVE).clamp(1, moves.max(1))
    }
}
