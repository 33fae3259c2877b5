//! The permanent markers of sea routes (SE4 to SE6, EA5 to EA7, BR8).

use super::{require, Checked};
use crate::action::Group;
use crate::board::MAX_SPACES;
use crate::{
    Ability, Action, Board, CityId, Effect, Houses, Illegal, Legal, MoveKind, Pieces, Placing,
    RouteId, Rules, Stage, State,
};

/// EA7, BR8.
pub(crate) const PLACEMENTS: u8 = 2;

/// The houses that an effect may place on.
fn placement_range(board: &Board, effect: Effect) -> Houses {
    match effect {
        Effect::Place2InRegion => board.houses() - board.topology.england,
        _ => board.houses(),
    }
}

impl State {
    /// Follows step c, which has put the route's `unused` pieces in the stock.
    pub(super) fn begin_effect(&mut self, rules: &Rules, route: RouteId, unused: Pieces) {
        let (left, pool) = match rules.board().route(route).permanent {
            None => return self.finish_claim(rules),
            Some(Effect::Place2FromRoute) => (PLACEMENTS, unused),
            Some(Effect::Place2InRegion) => (PLACEMENTS, self.me().stock),
            Some(_) => (0, Pieces::default()),
        };
        self.offer_effect(rules, Placing { route, left, pool });
    }

    /// SE5: an effect with nothing possible is not asked.
    fn offer_effect(&mut self, rules: &Rules, placing: Placing) {
        self.stage = Stage::Effect(placing);
        if self.legal(rules).groups == 1 << Group::DONE.0 {
            self.finish_claim(rules);
        }
    }

    fn has_green_room(&self, city: CityId) -> bool {
        self.offices(city).len() < MAX_SPACES
    }

    pub(super) fn list_effect(&self, rules: &Rules, placing: &Placing, legal: &mut Legal) {
        let board = rules.board();
        legal.add(Group::DONE, true);
        match board.route(placing.route).permanent {
            Some(Effect::MoveAny2) => legal.add(Group::LIFT, self.liftable(rules, MoveKind::Any).0),
            Some(Effect::UpgradePrivilege) => {
                legal.add(Group::UPGRADE, self.upgradable() & 1 << Ability::Privilege as u8);
            }
            Some(Effect::GreenOffice) => {
                let green = board.topology.green.iter().enumerate();
                let room: u64 =
                    green.map(|(at, city)| u64::from(self.has_green_room(city)) << at).sum();
                self.me().supply.shapes().for_each(|s| legal.add(Group::green_office(s), room));
            }
            Some(effect) if placing.left > 0 => {
                for shape in placing.pool.shapes() {
                    let houses = placement_range(board, effect) & self.free_for(board, shape);
                    legal.add(Group::place(shape), houses.0);
                }
            }
            _ => {}
        }
    }

    pub(super) fn check_effect(&self, rules: &Rules, placing: &Placing, action: Action) -> Checked {
        let board = rules.board();
        let Some(effect) = board.route(placing.route).permanent else { return self.out_of_phase() };
        match (effect, action) {
            (_, Action::Done) => Ok(()),
            (Effect::MoveAny2, Action::Lift(house)) => self.check_lift(rules, MoveKind::Any, house),
            (Effect::UpgradePrivilege, Action::Upgrade(Ability::Privilege)) => {
                self.check_upgrade(Ability::Privilege)
            }
            (Effect::GreenOffice, Action::GreenOffice(city, shape)) => {
                self.check_supply(Pieces::one(shape))?;
                require(self.has_green_room(city), Illegal::GreenCityFull(city))
            }
            (Effect::Place2FromRoute | Effect::Place2InRegion, Action::Place(shape, house)) => {
                require(placing.pool[shape] > 0, Illegal::NotToBePlaced { pool: placing.pool })?;
                self.check_free(board, house, shape)?;
                require(placement_range(board, effect).contains(house), Illegal::InEngland(house))
            }
            _ => Err(Illegal::WrongEffect(effect)),
        }
    }

    pub(super) fn perform_effect(&mut self, rules: &Rules, mut placing: Placing, action: Action) {
        match action {
            Action::Lift(house) => return self.begin_move(MoveKind::Any, Some(house)),
            Action::Place(shape, house) => {
                placing.left -= 1;
                placing.pool[shape] -= 1;
                self.me_mut().stock[shape] -= 1;
                self.put(house, self.my_piece(shape));
                return self.offer_effect(rules, placing);
            }
            Action::Upgrade(ability) => self.upgrade(ability),
            Action::GreenOffice(city, shape) => {
                self.me_mut().supply[shape] -= 1;
                self.fill_space(rules.board(), city, self.my_piece(shape));
                self.score_link(rules.board());
            }
            _ => {}
        }
        self.finish_claim(rules);
    }
}
