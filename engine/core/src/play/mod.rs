//! The rules, a file for each. Every phase has three parts:
//!
//! - `list_*` adds its legal actions to a set, in bulk;
//! - `check_*` says why one action is not legal;
//! - the rest carries out an action that passed the check.
//!
//! Property tests hold the first two together: an action is accepted exactly when it is listed.

mod claim;
mod displace;
mod effect;
mod markers;
mod moving;
mod pawn;
mod permits;
mod turn;

use crate::action::Group;
use crate::{
    Action, ActionId, Board, HouseId, Houses, Illegal, Legal, Piece, Rules, SeatState, Shape,
    Stage, State,
};

pub(crate) use displace::penalty;
pub(crate) use effect::PLACEMENTS;
pub(crate) use markers::REMOVALS;

type Checked = Result<(), Illegal>;

#[inline]
fn require(holds: bool, otherwise: Illegal) -> Checked {
    if holds {
        Ok(())
    } else {
        Err(otherwise)
    }
}

impl State {
    /// The legal actions of the seat to act.
    #[inline]
    pub fn legal<'a>(&self, rules: &'a Rules) -> Legal<'a> {
        let mut legal = Legal::none(rules.board().actions());
        self.list(rules, &mut legal);
        legal
    }

    /// Whether the action is legal now, and if not, why.
    pub fn check(&self, rules: &Rules, id: ActionId) -> Result<Action, Illegal> {
        let board = rules.board();
        let action = board.actions().get(id).ok_or(Illegal::NoSuchAction)?;
        match (&self.stage, action) {
            (Stage::Over, _) => Err(Illegal::GameOver),
            (Stage::Turn, _) => self.check_turn(rules, action),
            (Stage::Move(moving), _) => self.check_move(rules, moving, action),
            (Stage::Displaced(answer), _) => self.check_answer(board, answer, action),
            (Stage::Reward(route), _) => self.check_reward(board, *route, action),
            (Stage::Effect(placing), _) => self.check_effect(rules, placing, action),
            (Stage::Remove { left }, _) => self.check_remove(rules, *left, action),
            (Stage::Upgrade, Action::Upgrade(ability)) => self.check_upgrade(ability),
            (Stage::Swap, Action::Swap(city, space)) => self.check_swap(rules, city, space),
            (Stage::Marker, Action::Marker(route)) => self.check_marker_route(board, route),
            (Stage::Pawn, Action::Pawn(province)) => self.check_free_move(board, province),
            (Stage::Pawn, Action::Done) | (Stage::PawnSetup, Action::Pawn(_)) => Ok(()),
            _ => self.out_of_phase(),
        }?;
        Ok(action)
    }

    /// Plays an action, or gives the reason why not and changes nothing.
    pub fn apply(&mut self, rules: &Rules, id: ActionId) -> Result<(), Illegal> {
        let action = self.check(rules, id)?;
        self.perform(rules, action);
        Ok(())
    }

    fn list(&self, rules: &Rules, legal: &mut Legal) {
        let board = rules.board();
        match &self.stage {
            Stage::Turn => self.list_turn(rules, legal),
            Stage::Move(moving) => self.list_move(rules, moving, legal),
            Stage::Displaced(answer) => self.list_answer(board, answer, legal),
            Stage::Reward(route) => self.list_reward(board, *route, legal),
            Stage::Effect(placing) => self.list_effect(rules, placing, legal),
            Stage::Remove { left } => self.list_remove(rules, *left, legal),
            Stage::Upgrade => legal.add(Group::UPGRADE, self.upgradable()),
            Stage::Swap => legal.add(Group::SWAP, self.swaps(rules)),
            Stage::Marker => legal.add(Group::MARKER, self.marker_routes(board).0),
            Stage::Pawn | Stage::PawnSetup => self.list_pawn(board, legal),
            Stage::Over => {}
        }
    }

    /// `action` must be legal.
    pub(crate) fn perform(&mut self, rules: &Rules, action: Action) {
        match (self.stage, action) {
            (Stage::Turn, _) => self.perform_turn(rules, action),
            (Stage::Move(moving), _) => self.perform_move(rules, moving, action),
            (Stage::Displaced(answer), _) => self.perform_answer(rules.board(), answer, action),
            (Stage::Reward(route), _) => self.perform_reward(rules, route, action),
            (Stage::Effect(placing), _) => self.perform_effect(rules, placing, action),
            (Stage::Remove { left }, _) => self.perform_remove(rules, left, action),
            (Stage::Upgrade | Stage::Swap, _) => self.finish_marker(action),
            (Stage::Marker, Action::Marker(route)) => self.place_marker(rules, route),
            _ => self.perform_pawn(rules, action),
        }
    }

    fn out_of_phase(&self) -> Checked {
        Err(Illegal::WrongPhase(self.phase()))
    }

    /// The seat whose turn it is.
    #[inline]
    fn me(&self) -> &SeatState {
        self.seat(self.turn.seat)
    }

    #[inline]
    fn me_mut(&mut self) -> &mut SeatState {
        &mut self.seats[self.turn.seat.index()]
    }

    #[inline]
    fn my_piece(&self, shape: Shape) -> Piece {
        Piece { seat: self.turn.seat, shape }
    }

    /// The empty houses that a piece of this shape may enter (SE1).
    #[inline]
    pub fn free_for(&self, board: &Board, shape: Shape) -> Houses {
        board.houses_for(shape) - self.occupied()
    }

    #[inline]
    fn check_free(&self, board: &Board, house: HouseId, shape: Shape) -> Checked {
        if let Some(piece) = self.piece_at(house) {
            return Err(Illegal::HouseTaken { house, by: piece.seat });
        }
        require(board.houses_for(shape).contains(house), Illegal::Ship(house))
    }

    #[inline]
    fn check_occupied(&self, house: HouseId) -> Result<Piece, Illegal> {
        self.piece_at(house).ok_or(Illegal::HouseEmpty(house))
    }
}
