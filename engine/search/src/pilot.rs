//! A quick player: it picks a route that pays well for the effort, fills it and claims it.

use hansa_core::{
    Action, ActionId, Board, Houses, Legal, Marker, Pieces, Rng, RouteId, Rules, Seat, Shape,
    Stage, State,
};

use crate::judge::in_hand;
use crate::prospects::Prospects;

/// The daring of every seat in a playout. With much less, playouts repeat one line of play, and
/// more of them teach nothing new. With much more, they play too badly to judge a move.
const IN_PLAYOUTS: f32 = 0.6;

/// The further effort for a route that the seat lacks the pieces to fill.
const OUT_OF_REACH: f32 = 40.0;

pub(crate) struct Pilot<'a> {
    rules: &'a Rules,
    board: &'a Board,
    /// From 0, which plays what looks best, to 2, which tries almost anything.
    daring: f32,
    /// Whether it tries the markers that it has no plan for.
    curious: bool,
    seed: u64,
    rng: Rng,
    view: Option<Prospects<'a>>,
    /// Whose turn it was at the last decision, and in which round.
    turn: Option<(u8, Seat)>,
    target: Option<RouteId>,
}

impl<'a> Pilot<'a> {
    pub fn for_proposal(rules: &'a Rules, daring: f32, seed: u64) -> Self {
        let (board, rng) = (rules.board(), Rng::new(seed));
        let (view, turn, target) = (None, None, None);
        Self { rules, board, daring, curious: true, seed, rng, view, turn, target }
    }

    pub fn for_playout(rules: &'a Rules, seed: u64) -> Self {
        Self { curious: false, ..Self::for_proposal(rules, IN_PLAYOUTS, seed) }
    }

    /// Plays one action in a game that is not over, and gives its id.
    pub fn step(&mut self, state: &mut State) -> ActionId {
        let seat = state.to_act().expect("the game is not over");
        let turn = (state.round(), state.turn_seat());
        if self.turn.replace(turn) != Some(turn) {
            // Dice by turn, so that playouts which part ways go on meeting the same luck.
            let turn_number = u64::from(turn.0) << 3 | turn.1.index() as u64;
            self.rng = Rng::new(Rng::new(self.seed ^ turn_number).bits());
        }
        let view = self.view.take().filter(|view| view.seat == seat).unwrap_or_else(|| {
            self.target = None;
            Prospects::of(self.rules, state, seat)
        });
        let legal = state.legal(self.rules);
        let wish = self.choose(state, &view, &legal);
        if matches!(state.stage(), Stage::Turn | Stage::Move(_) | Stage::Displaced(_)) {
            self.view = Some(view);
        }
        let id = wish.and_then(|action| self.board.actions().id(action));
        id.filter(|&id| state.apply(self.rules, id).is_ok()).unwrap_or_else(|| {
            let id = state.playout_action(self.rules, &legal, &mut self.rng).expect("it has one");
            state.apply(self.rules, id).expect("it was listed");
            id
        })
    }

    fn choose(&mut self, state: &State, view: &Prospects, legal: &Legal) -> Option<Action> {
        match state.stage() {
            Stage::Turn => self.in_turn(state, view, legal),
            Stage::Move(_) => self.in_move(state, view, legal),
            Stage::Displaced(_) => self.in_answer(state, view, legal),
            _ => {
                let board = self.board;
                self.best_of(legal, |action| worth(board, state, view, action))
            }
        }
    }

    fn in_turn(&mut self, state: &State, view: &Prospects, legal: &Legal) -> Option<Action> {
        if let Some(marker) = self.marker_to_use(state, view.seat, legal) {
            return Some(Action::Use(marker));
        }
        if state.has_free_move() && self.target.is_none() {
            if let Some(pawn) = self.pawn_move(state, view, legal) {
                return Some(pawn);
            }
        }
        if state.actions_left() == 0 {
            return Some(Action::End);
        }
        let claim = legal
            .claims()
            .iter()
            .max_by(|&a, &b| view.claim(state, a).total_cmp(&view.claim(state, b)));
        if let Some(route) = claim.filter(|_| !self.dares(0.2)) {
            self.target = None;
            return Some(Action::Claim(route));
        }
        let held = state.seat(view.seat);
        let income = income(held.stock, held.value(hansa_core::Ability::Bags));
        if income.total() >= 3 && held.supply.total() <= 3 && self.dares(0.3) {
            return Some(Action::Income(income));
        }
        let reach = state.open_houses(self.board) & state.permitted_houses(self.board);
        if self.dares(0.25) {
            self.target = None;
        }
        let filling =
            self.aim(state, view, reach).and_then(|route| self.fill(state, view, legal, route));
        filling.or((income.total() > 0).then_some(Action::Income(income))).or(Some(Action::End))
    }

    /// An action that brings the route nearer to being claimed, if the pieces are at hand.
    fn fill(
        &mut self,
        state: &State,
        view: &Prospects,
        legal: &Legal,
        id: RouteId,
    ) -> Option<Action> {
        let (route, supply) = (self.board.route(id), state.seat(view.seat).supply);
        let (mine, empty) = (state.houses_of(view.seat), route.houses - state.occupied());
        let strays = self.strays(state, view, legal, id);
        let movable = strays.len().min(empty.len());
        if movable > usize::from(supply.total() > 0) || (movable == 1 && self.dares(0.5)) {
            return strays.first().map(Action::Lift);
        }
        let lacks_merchant =
            view.wants_merchant(state, id) && !state.merchants().meets(mine & route.houses);
        let rivals = route.houses - mine - empty;
        let house = empty.first().or(rivals.first())?;
        let merchant = supply.traders == 0
            || route.ships.contains(house)
            || (lacks_merchant && supply.merchants > 0);
        let shape = if merchant { Shape::Merchant } else { Shape::Trader };
        if supply[shape] == 0 {
            return None;
        }
        if !empty.is_empty() {
            return Some(Action::Place(shape, house));
        }
        let mut rest = supply;
        rest[shape] -= 1;
        let price = 1 + u8::from(state.merchants().contains(house));
        let traders = rest.traders.min(price);
        let payment = Pieces::new(traders, price - traders);
        rest.cover(payment).then_some(Action::Displace(shape, house, payment))
    }

    fn in_move(&mut self, state: &State, view: &Prospects, legal: &Legal) -> Option<Action> {
        if let Some(route) = self.target {
            let room = (self.board.route(route).houses - state.occupied()).len();
            let stray = self.strays(state, view, legal, route).first();
            if let Some(house) = stray.filter(|_| state.stage().lifted().len() < room) {
                return Some(Action::Lift(house));
            }
        }
        self.house_among(state, view, legal.puts()).map(Action::Put)
    }

    fn in_answer(&mut self, state: &State, view: &Prospects, legal: &Legal) -> Option<Action> {
        if let Some(house) = self.house_among(state, view, legal.puts()) {
            return Some(Action::Put(house));
        }
        let shape =
            [Shape::Trader, Shape::Merchant].into_iter().find(|&s| !legal.places(s).is_empty());
        let extra = shape
            .and_then(|s| Some(Action::Place(s, self.house_among(state, view, legal.places(s))?)));
        extra.or(Some(Action::Done))
    }

    fn house_among(
        &mut self,
        state: &State,
        view: &Prospects,
        houses: Houses,
    ) -> Option<hansa_core::HouseId> {
        let route = self.aim(state, view, houses)?;
        (self.board.route(route).houses & houses).first()
    }

    /// The route to work on, among those with a house in `reach` that the seat lacks.
    fn aim(&mut self, state: &State, view: &Prospects, reach: Houses) -> Option<RouteId> {
        let wanted = reach - state.houses_of(view.seat);
        if wanted.is_empty() {
            return None;
        }
        if self.target.is_none_or(|route| !self.board.route(route).houses.meets(wanted)) {
            let occupied = state.occupied();
            let (mut best, mut highest) = (None, f32::MIN);
            for (id, _) in self.board.routes().filter(|(_, route)| route.houses.meets(wanted)) {
                let appeal = appeal(self.board, state, view, id, occupied) * self.whim();
                if appeal > highest {
                    (best, highest) = (Some(id), appeal);
                }
            }
            self.target = best;
        }
        self.target
    }

    /// The seat's pieces that may be lifted for `target`: those on routes that are not nearly full,
    /// or any once it has no others to place.
    fn strays(&self, state: &State, view: &Prospects, legal: &Legal, target: RouteId) -> Houses {
        let mine = state.houses_of(view.seat);
        let elsewhere = legal.lifts() & (mine - self.board.route(target).houses);
        let idle = elsewhere.filter(|house| {
            let route = self.board.route_of(house);
            let houses = self.board.route(route).houses;
            (houses - mine).len() > 1 || view.claim(state, route) < 0.4 * view.claim(state, target)
        });
        if idle.is_empty() && in_hand(state, view.seat) == 0 {
            return elsewhere;
        }
        idle
    }

    fn marker_to_use(&mut self, state: &State, seat: Seat, legal: &Legal) -> Option<Marker> {
        state.usable_markers(seat).iter().find(|&marker| {
            let wanted = match marker {
                Marker::Upgrade => !self.dares(0.1),
                Marker::Actions3 | Marker::Actions4 => {
                    state.actions_left() == 0 && !self.dares(0.4)
                }
                _ => self.curious && self.dares(0.1),
            };
            wanted
                && self.board.actions().id(Action::Use(marker)).is_some_and(|id| legal.contains(id))
        })
    }

    /// The free move before the turn, if it opens a better route than those open now.
    fn pawn_move(&mut self, state: &State, view: &Prospects, legal: &Legal) -> Option<Action> {
        let board = self.board;
        let staying = worth(board, state, view, Action::Pawn(state.pawn()?))?;
        let best = self.best_of(legal, |action| {
            worth(board, state, view, action).filter(|_| matches!(action, Action::Pawn(_)))
        })?;
        (worth(board, state, view, best)? * self.whim() > staying * self.whim()).then_some(best)
    }

    fn best_of(&mut self, legal: &Legal, worth: impl Fn(Action) -> Option<f32>) -> Option<Action> {
        let board = self.board;
        let actions = legal.iter().filter_map(|id| board.actions().get(id));
        let valued = actions.filter_map(|action| Some((worth(action)? * self.whim(), action)));
        valued.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
    }

    /// A factor of 1 or more that makes one choice look better than it is.
    fn whim(&mut self) -> f32 {
        let roll = self.roll();
        1.0 + 4.0 * self.daring * self.daring * roll * roll * roll
    }

    /// True with these odds at a daring of 1.
    fn dares(&mut self, odds: f32) -> bool {
        self.roll() < odds * self.daring * self.daring
    }

    fn roll(&mut self) -> f32 {
        (self.rng.bits() >> 40) as f32 / (1 << 24) as f32
    }
}

/// A route's worth for each action that it still takes.
fn appeal(board: &Board, state: &State, view: &Prospects, id: RouteId, occupied: Houses) -> f32 {
    let route = board.route(id);
    let missing = route.houses - state.houses_of(view.seat);
    let rivals = missing & occupied;
    let mut effort = 1.0 + 1.3 * missing.len() as f32;
    if !rivals.is_empty() {
        effort += 2.0 * rivals.len() as f32 + (rivals & state.merchants()).len() as f32;
        if in_hand(state, view.seat) < 2 * rivals.len() {
            effort += OUT_OF_REACH;
        }
    }
    if !route.ships.is_empty()
        && (route.ships & missing).len() > state.seat(view.seat).supply.merchants.into()
    {
        effort += OUT_OF_REACH;
    }
    view.claim(state, id) / effort
}

/// The worth of a choice outside the filling of routes. `None` leaves it to chance.
fn worth(board: &Board, state: &State, view: &Prospects, action: Action) -> Option<f32> {
    let appeal = |route| appeal(board, state, view, route, state.occupied());
    Some(match action {
        Action::Office(city) => view.office(state, city),
        Action::ExtraOffice(city, shape) | Action::GreenOffice(city, shape) => {
            view.presence(state, city) + if shape == Shape::Trader { 0.5 } else { 0.0 }
        }
        Action::Upgrade(ability) => view.upgrade(state, ability),
        Action::Table(colour) => {
            board.table_spaces().iter().find(|space| space.0 == colour)?.1.into()
        }
        // A marker draws claims, and they pay the cities' controllers.
        Action::Marker(route) => {
            let cities = board.route(route).cities.into_iter();
            1.0 + cities.filter(|&city| state.controller(city) == Some(view.seat)).count() as f32
        }
        Action::Pawn(province) => {
            // P4: only the pieces on its open routes can be brought together there.
            let routes = board.province(province).routes.iter();
            let open: Houses = routes.clone().map(|route| board.route(route).houses).collect();
            let pieces = in_hand(state, view.seat) + (open & state.houses_of(view.seat)).len();
            let filled = |route| (pieces as f32 / board.route(route).houses.len() as f32).min(1.0);
            routes.map(|route| appeal(route) * filled(route).powi(4)).fold(0.0, f32::max)
        }

        Action::Place(_, house) => appeal(board.route_of(house)),
        Action::Remove(house) if !state.houses_of(view.seat).contains(house) => {
            appeal(board.route_of(house))
        }
        Action::Done => 0.1,
        _ => return None,
    })
}

/// The income that takes merchants first (A4).
fn income(stock: Pieces, bags: u8) -> Pieces {
    let merchants = stock.merchants.min(bags);
    Pieces::new(stock.traders.min(bags - merchants), merchants)
}
