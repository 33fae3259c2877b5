//! Writing a position into arrays. Nothing here reads the bag or a plate's markers (S8).

use hansa_core::{
    Ability, Cities, HouseId, Markers, MoveKind, Piece, Pieces, Score, Seat, Shape, Stage, State,
};

use crate::layout::MARKER_KINDS;
use crate::Layout;

impl Layout {
    /// Sets the places of the legal actions in a zeroed `mask`.
    pub fn mask(&self, state: &State, mask: &mut [u8]) {
        state.legal(&self.rules).mark(mask);
    }

    /// Writes what `viewer` sees into a zeroed `observation`. `scores` are the state's own.
    pub fn observe(&self, state: &State, scores: &[Score], viewer: Seat, observation: &mut [u8]) {
        let mut view = View { layout: self, state, viewer, out: observation };
        view.houses();
        view.cities();
        view.fixtures();
        view.seats(scores);
        view.decision();
    }
}

struct View<'a> {
    layout: &'a Layout,
    state: &'a State,
    viewer: Seat,
    out: &'a mut [u8],
}

impl View<'_> {
    fn seat_count(&self) -> usize {
        self.layout.rules.seat_count()
    }

    /// How many places after the viewer a seat sits.
    fn place(&self, seat: Seat) -> usize {
        let (seat, viewer) = (seat.index(), self.viewer.index());
        seat + if seat < viewer { self.seat_count() } else { 0 } - viewer
    }

    /// The columns that a piece sets: its owner's, and for a merchant the one after all seats.
    fn piece(&mut self, part: crate::Part, row: usize, piece: Piece) {
        let (place, seats) = (self.place(piece.seat), self.seat_count());
        let row = part.row(self.out, row);
        row[place] = 1;
        row[seats] = u8::from(piece.shape == Shape::Merchant);
    }

    fn flag_houses(&mut self, houses: impl Iterator<Item = HouseId>, column: usize) {
        houses.for_each(|house| self.layout.houses.row(self.out, house.index())[column] = 1);
    }

    fn houses(&mut self) {
        let (state, seats) = (self.state, self.seat_count());
        for seat in self.layout.rules.seats() {
            self.flag_houses(state.houses_of(seat).iter(), self.place(seat));
        }
        self.flag_houses(state.merchants().iter(), seats);
        self.flag_houses(state.stage().lifted().iter().map(|lifted| lifted.from), seats + 1);
        if let Stage::Displaced(displacement) = state.stage() {
            self.flag_houses(displacement.placed().iter(), seats + 2);
        }
    }

    fn cities(&mut self) {
        let (layout, state, seats) = (self.layout, self.state, self.seat_count());
        // A city with no office has only zeros.
        for id in layout.rules.seats().map(|seat| state.cities_of(seat)).collect::<Cities>().iter()
        {
            for (space, piece) in state.offices(id).enumerate() {
                self.piece(layout.offices, layout.first_spaces[id.index()] + space, piece);
            }
            for extra in state.extra_offices(id) {
                let column = seats + self.place(extra.seat);
                layout.cities.row(self.out, id.index())[column] += 1;
            }
            let controller = state.controller(id).map(|seat| self.place(seat));
            let row = layout.cities.row(self.out, id.index());
            controller.into_iter().for_each(|place| row[place] = 1);
            row[2 * seats] = state.completed_cities().contains(id).into();
            row[2 * seats + 1] = state.spent_permits().contains(id).into();
        }
    }

    /// The markers on routes, the prestige table and the pawn.
    fn fixtures(&mut self) {
        let (layout, state) = (self.layout, self.state);
        for &(route, marker) in state.route_markers() {
            layout.routes.row(self.out, route.index())[marker as usize] = 1;
        }
        for (space, holder) in state.table().iter().enumerate() {
            if let Some(place) = holder.map(|seat| self.place(seat)) {
                layout.table.row(self.out, space)[place] = 1;
            }
        }
        if let Some(province) = state.pawn() {
            layout.pawn.row(self.out, province.index())[0] = 1;
        }
    }

    fn seats(&mut self, scores: &[Score]) {
        let (layout, state) = (self.layout, self.state);
        for seat in layout.rules.seats() {
            let (held, place) = (state.seat(seat), self.place(seat));
            layout.seats.row(self.out, place).copy_from_slice(&[
                held.supply.traders,
                held.supply.merchants,
                held.stock.traders,
                held.stock.merchants,
                held.upgrades(Ability::Keys),
                held.upgrades(Ability::Actions),
                held.upgrades(Ability::Privilege),
                held.upgrades(Ability::Book),
                held.upgrades(Ability::Bags),
                held.points,
                scores[seat.index()].total().try_into().unwrap_or(u8::MAX),
                held.linked.into(),
                state.plate_size(seat) as u8,
                seat.index() as u8,
                (state.turn_seat() == seat).into(),
                (state.to_act() == Some(seat)).into(),
            ]);
            let piles: [Markers; 3] =
                [state.usable_markers(seat), state.waiting_markers(seat), held.used_markers];
            let counts = layout.markers.row(self.out, place).chunks_mut(MARKER_KINDS);
            for (counts, pile) in counts.zip(piles).filter(|(_, pile)| !pile.is_empty()) {
                pile.iter().for_each(|marker| counts[marker as usize] += 1);
            }
        }
    }

    /// The decision that is due, with all that is half done.
    fn decision(&mut self) {
        let (layout, state) = (self.layout, self.state);
        let (mut route, mut left, mut pool, mut kind) = (None, 0, Pieces::default(), None);
        match *state.stage() {
            Stage::Reward(claimed) => route = Some(claimed),
            Stage::Effect(placing) => {
                (route, left, pool) = (Some(placing.route), placing.left, placing.pool);
            }
            Stage::Remove { left: removals } => left = removals,
            Stage::Move(moving) => (left, kind) = (moving.lifts_left, Some(moving.kind)),
            Stage::Displaced(displacement) => {
                (route, left) = (Some(displacement.origin), displacement.extras_left);
                if !displacement.down {
                    self.piece(layout.hand, 0, displacement.piece);
                }
            }
            _ => {}
        }
        for (at, lifted) in state.stage().lifted().iter().enumerate() {
            self.piece(layout.hand, 1 + at, lifted.piece);
        }
        if let Some(route) = route {
            layout.routes.row(self.out, route.index())[MARKER_KINDS] = 1;
        }
        layout.phase.row(self.out, state.phase() as usize)[0] = 1;
        if let Some(marker) = state.shown_marker() {
            layout.shown_marker.row(self.out, marker as usize)[0] = 1;
        }
        self.out[layout.counts.start..].copy_from_slice(&[
            state.round(),
            state.actions_left(),
            state.completed_cities().len() as u8,
            state.bag_size() as u8,
            state.bag_exhausted().into(),
            state.has_free_move().into(),
            state.free_move_deferred().into(),
            left,
            pool.traders,
            pool.merchants,
            (kind == Some(MoveKind::Own)).into(),
            (kind == Some(MoveKind::Opponents)).into(),
            (kind == Some(MoveKind::Any)).into(),
        ]);
    }
}
