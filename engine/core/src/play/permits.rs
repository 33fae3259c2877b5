//! Permits to place and displace outside England (BR3, BR4).

use super::{require, Checked};
use crate::{Board, Cities, CityId, HouseId, Houses, Illegal, Region, Seat, State};

impl State {
    /// The seat that gets a city's permit: the owner of its rightmost office.
    pub fn permit_holder(&self, city: CityId) -> Option<Seat> {
        self.all_offices(city).next_back().map(|office| office.seat)
    }

    /// England, and the regions for which the turn's seat has a permit left.
    #[inline]
    pub fn permitted_houses(&self, board: &Board) -> Houses {
        let open = board.regions().filter(|(_, region)| self.next_permit(region).is_some());
        open.fold(board.topology.england, |houses, (_, region)| houses | region.houses)
    }

    fn next_permit(&self, region: &Region) -> Option<CityId> {
        let unspent = self.cities_of(self.turn.seat) - self.turn.spent_permits;
        let mut cities = region.permit_cities.iter().copied();
        cities.find(|&city| {
            unspent.contains(city) && self.permit_holder(city) == Some(self.turn.seat)
        })
    }

    #[inline]
    pub(super) fn check_permit(&self, board: &Board, house: HouseId) -> Checked {
        let Some(region) = board.route(board.route_of(house)).region else { return Ok(()) };
        require(self.next_permit(board.region(region)).is_some(), Illegal::NoPermit(region))
    }

    #[inline]
    pub(super) fn spend_permit(&mut self, board: &Board, house: HouseId) {
        let region = board.route(board.route_of(house)).region;
        if let Some(city) = region.and_then(|region| self.next_permit(board.region(region))) {
            self.turn.spent_permits |= Cities::only(city);
        }
    }
}
