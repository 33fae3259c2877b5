//! Masks worked out once from a board, so that the rules are a few bit operations each.
//!
//! Ships, regions and provinces all come down to masks here. A board without them gets masks
//! that exclude nothing, and the rules need not ask which board they are on.

use super::{Content, Route};
use crate::{Cities, CityId, HouseId, Houses, Provinces, RouteId, Routes};

/// Where pieces from one route may go.
#[derive(Debug)]
pub(crate) struct Surroundings {
    /// D4, BR6: the houses of each ring, nearest first.
    pub rings: Vec<Houses>,
    /// All rings together.
    pub reach: Houses,
    /// BR7: the houses of the route's own region.
    pub region: Houses,
    /// BR5: its region and England.
    pub homeward: Houses,
}

/// What the pawn's province allows.
#[derive(Debug)]
pub(crate) struct Outlook {
    /// P3: the houses of the open routes.
    pub open: Houses,
    /// P6: the other provinces within two steps.
    pub free_moves: Provinces,
}

#[derive(Debug)]
pub(crate) struct Topology {
    pub houses: Houses,
    pub route_of: [RouteId; 128],
    /// SE1: the houses that each shape may enter.
    pub for_shape: [Houses; 2],
    /// BR2: the houses outside every region.
    pub england: Houses,
    /// M3, SE4, BR2: the routes that can ever receive a marker.
    pub marker_routes: Routes,
    pub green: Cities,
    /// Houses that take either shape and lie in a ring of every route but their own.
    pub refuge: Houses,
    pub surroundings: Vec<Surroundings>,
    pub outlooks: Vec<Outlook>,
    first_houses: Houses,
    last_houses: Houses,
}

impl Topology {
    pub(super) fn of(board: &Content) -> Self {
        let all = board.routes_where(|_| true);
        let houses = board.houses_of(all);
        let mut route_of = [RouteId::default(); 128];
        for route in all.iter() {
            board.routes[route.index()].houses.iter().for_each(|h| route_of[h.index()] = route);
        }
        let by_route = |pick: fn(&Route) -> Houses| board.routes.iter().map(pick).collect();
        let ashore = houses - by_route(|route| route.ships);
        let surroundings: Vec<_> = all.iter().map(|route| board.surroundings(route)).collect();
        let reached = surroundings.iter().zip(&board.routes).map(|(s, r)| s.reach | r.houses);
        let cities = (0..board.cities.len() as u8).map(CityId);
        Topology {
            houses,
            route_of,
            for_shape: [ashore, houses],
            england: board.houses_of(board.routes_where(|route| route.region.is_none())),
            marker_routes: board.routes_where(|r| r.region.is_none() && r.permanent.is_none()),
            green: cities.filter(|city| board.cities[city.index()].green).collect(),
            refuge: reached.fold(ashore, |common, houses| common & houses),
            surroundings,
            outlooks: (0..board.provinces.len()).map(|at| board.outlook(at)).collect(),
            first_houses: by_route(|route| route.houses.iter().take(1).collect()),
            last_houses: by_route(|route| route.houses.iter().last().into_iter().collect()),
        }
    }

    #[inline]
    pub fn around(&self, house: HouseId) -> &Surroundings {
        &self.surroundings[self.route_of[house.index()].index()]
    }

    /// The routes whose houses are all among `houses`.
    #[inline]
    pub fn routes_within(&self, houses: Houses) -> Routes {
        // Adding one at a route's first house carries into its last only if all before it are set.
        let carried = (houses - self.last_houses).0 + self.first_houses.0;
        let ends = Houses(carried) & houses & self.last_houses;
        ends.iter().map(|house| self.route_of[house.index()]).collect()
    }
}

impl Content {
    fn routes_where(&self, test: impl Fn(&Route) -> bool) -> Routes {
        (0..self.routes.len() as u8)
            .map(RouteId)
            .filter(|r| test(&self.routes[r.index()]))
            .collect()
    }

    fn houses_of(&self, routes: Routes) -> Houses {
        routes.iter().map(|route| self.routes[route.index()].houses).collect()
    }

    fn surroundings(&self, origin: RouteId) -> Surroundings {
        let region = self.routes[origin.index()].region;
        let allowed = self.routes_where(|route| route.region.is_none() || route.region == region);
        let mut rings = Vec::new();
        let mut ring = Routes::only(origin);
        let mut unseen = allowed - ring;
        loop {
            let cities = ring.iter().flat_map(|route| self.routes[route.index()].cities);
            ring = unseen & cities.map(|city| self.cities[city.index()].routes).collect();
            if ring.is_empty() {
                break;
            }
            unseen -= ring;
            rings.push(self.houses_of(ring));
        }
        Surroundings {
            reach: rings.iter().copied().collect(),
            rings,
            region: self.houses_of(self.routes_where(|route| route.region == region)),
            homeward: self.houses_of(allowed),
        }
    }

    fn outlook(&self, at: usize) -> Outlook {
        let near = self.provinces[at].neighbours;
        let far: Provinces = near.iter().map(|p| self.provinces[p.index()].neighbours).collect();
        Outlook {
            open: self.houses_of(self.provinces[at].routes),
            free_moves: (near | far) - Provinces(1 << at),
        }
    }
}
