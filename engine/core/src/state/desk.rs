//! What one seat holds.

use crate::{Ability, Markers, Pieces, Privilege, Seat, Word};

/// A seat's desk, pieces, markers and points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SeatState {
    /// Its markers not yet used, those that must wait included.
    pub unused_markers: Markers,
    /// Its used markers.
    pub used_markers: Markers,
    /// The pieces that it can use.
    pub supply: Pieces,
    /// Its reserve.
    pub stock: Pieces,
    /// Its points from play (F1).
    pub points: u8,
    /// Whether it has the link (C10).
    pub linked: bool,
    pub(crate) upgrades: [u8; 5],
}

impl SeatState {
    /// S4.
    pub(crate) fn at_start(seat: Seat) -> Self {
        let (supply, stock) = (Pieces::new(5 + seat.0, 1), Pieces::new(6 - seat.0, 0));
        Self { supply, stock, ..Self::default() }
    }

    /// How often an ability was upgraded.
    #[inline]
    pub fn upgrades(&self, ability: Ability) -> u8 {
        self.upgrades[ability as usize]
    }

    /// What an ability shows (S3).
    #[inline]
    pub fn value(&self, ability: Ability) -> u8 {
        ability.steps()[usize::from(self.upgrades(ability))]
    }

    /// Whether an ability is on its last step.
    #[inline]
    pub fn is_complete(&self, ability: Ability) -> bool {
        usize::from(self.upgrades(ability)) + 1 == ability.steps().len()
    }

    /// The highest colour that it may use.
    #[inline]
    pub fn privilege(&self) -> Privilege {
        Privilege::ALL[usize::from(self.upgrades(Ability::Privilege))]
    }

    /// The pieces that still cover steps of its desk.
    pub fn on_desk(&self) -> Pieces {
        let mut pieces = Pieces::default();
        for &ability in Ability::ALL {
            pieces[ability.cover()] += ability.steps().len() as u8 - 1 - self.upgrades(ability);
        }
        pieces
    }
}
