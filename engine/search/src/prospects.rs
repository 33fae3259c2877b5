//! What each claim would bring one seat, roughly in points.

use hansa_core::{
    Ability, Board, Cities, CityId, Marker, RouteId, Rules, Seat, Shape, State, MAX_SEATS,
};

use crate::judge::{horizon, in_play, shortage, tolls, upgrade_gain};

/// As many as a set of cities can hold.
const CITIES: usize = 64;

/// A seat's view of the board. It holds until the next claim or upgrade.
pub(crate) struct Prospects<'a> {
    board: &'a Board,
    pub seat: Seat,
    horizon: f32,
    /// What it costs to leave one more piece in an office, beyond the usual.
    scarcity: f32,
    controlled: [Cities; MAX_SEATS],
    /// The cities with an office of the seat, and their neighbours.
    near: Cities,
    /// By city: the best reward that a route into it offers, with the tolls that the claim pays.
    rewards: [f32; CITIES],
    /// Where that reward takes a merchant.
    for_merchants: Cities,
}

impl<'a> Prospects<'a> {
    pub fn of(rules: &'a Rules, state: &State, seat: Seat) -> Self {
        let (board, held, cities) = (rules.board(), state.seat(seat), state.cities_of(seat));
        let (horizon, pieces) = (horizon(rules, state), in_play(state, seat));
        let mut view = Prospects {
            board,
            seat,
            horizon,
            scarcity: (4.0 * horizon).min(1.0)
                * (shortage(pieces.saturating_sub(1)) - shortage(pieces)),
            controlled: state.controlled_cities(),
            near: cities.iter().map(|city| board.city(city).neighbours).collect::<Cities>()
                | cities,
            rewards: [0.0; CITIES],
            for_merchants: Cities::NONE,
        };
        let has_merchant =
            held.supply.merchants > 0 || state.merchants().meets(state.houses_of(seat));
        for (id, city) in board.cities() {
            let upgrades = city.abilities.iter().map(|&ability| view.upgrade(state, ability));
            let mut best = upgrades.fold(0.0, f32::max);
            let space =
                state.next_space(board, id).filter(|space| space.privilege <= held.privilege());
            if let Some(space) = space.filter(|space| has_merchant || space.shape == Shape::Trader)
            {
                let office = view.office(state, id);
                if office > best && space.shape == Shape::Merchant {
                    view.for_merchants |= Cities::only(id);
                }
                best = best.max(office);
            }
            view.rewards[id.index()] = best;
        }
        view
    }

    /// The worth of claiming a route.
    pub fn claim(&self, state: &State, id: RouteId) -> f32 {
        let [a, b] = self.board.route(id).cities;
        let reward =
            self.rewards[a.index()].max(self.rewards[b.index()]).max(self.table(state, id));
        let marker = state.marker_on(id).map_or(0.0, |marker| match marker {
            Marker::Upgrade | Marker::Actions3 | Marker::Actions4 => 3.0 + 3.0 * self.horizon,
            _ => 2.5,
        });
        (reward + marker + self.toll(a) + self.toll(b)).max(0.1)
    }

    /// Whether the route's best reward takes a merchant.
    pub fn wants_merchant(&self, state: &State, id: RouteId) -> bool {
        let [a, b] = self.board.route(id).cities;
        let city = if self.rewards[a.index()] >= self.rewards[b.index()] { a } else { b };
        self.for_merchants.contains(city) || self.table(state, id) > 0.0
    }

    /// The worth of an office on the city's next space.
    pub fn office(&self, state: &State, city: CityId) -> f32 {
        let space = state.next_space(self.board, city);
        let merchant = space.is_some_and(|space| space.shape == Shape::Merchant);
        let own = self.controlled[self.seat.index()].contains(city);
        let control = if own { 0.0 } else { 2.0 + self.horizon * tolls(self.board, city) };
        self.presence(state, city) + control + space.map_or(0.0, |space| f32::from(space.points))
            - self.horizon * if merchant { 2.0 } else { 1.0 }
    }

    /// The worth of any further office in the city, for the network and the link.
    pub fn presence(&self, state: &State, city: CityId) -> f32 {
        let held = state.seat(self.seat);
        if !self.near.contains(city) {
            return 0.5 * self.horizon - self.scarcity;
        }
        let links =
            !held.linked && self.board.links(state.cities_of(self.seat) | Cities::only(city));
        f32::from(held.value(Ability::Keys)) + self.horizon - self.scarcity
            + if links { 6.0 } else { 0.0 }
    }

    /// The worth of the next step of an ability: its use, and what it scores (F2, F6).
    pub fn upgrade(&self, state: &State, ability: Ability) -> f32 {
        let held = state.seat(self.seat);
        let (step, steps) = (usize::from(held.upgrades(ability)), ability.steps());
        let Some(&next) = steps.get(step + 1) else { return 0.0 };
        let scored = match ability {
            Ability::Keys => {
                f32::from(next - steps[step]) * 0.8 * state.cities_of(self.seat).len() as f32
            }
            _ if step + 2 == steps.len() => 4.0,
            _ => 0.5,
        };
        scored + self.horizon * upgrade_gain(ability, step as u8)
    }

    /// The worth of the best free prestige space, if this route leads to one (C9).
    fn table(&self, state: &State, route: RouteId) -> f32 {
        if self.board.table().is_none_or(|table| table.route != route) {
            return 0.0;
        }
        let held = state.seat(self.seat);
        let on_route =
            state.merchants() & state.houses_of(self.seat) & self.board.route(route).houses;
        if held.supply.merchants == 0 && on_route.is_empty() {
            return 0.0;
        }
        let spaces = self.board.table_spaces().iter().zip(state.table());
        let free = spaces.filter(|(space, holder)| holder.is_none() && space.0 <= held.privilege());
        free.map(|(space, _)| f32::from(space.1) - 3.0 * self.horizon).fold(0.0, f32::max)
    }

    fn toll(&self, city: CityId) -> f32 {
        match self.controlled.iter().position(|cities| cities.contains(city)) {
            Some(seat) if seat == self.seat.index() => 1.0,
            Some(_) => -0.5,
            None => 0.0,
        }
    }
}
