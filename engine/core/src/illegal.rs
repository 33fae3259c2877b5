//! Why an action is not legal: as data, and in the game's words.

use crate::play::penalty;
use crate::words::one_of;
use crate::{
    Ability, Board, CityId, Effect, HouseId, Marker, Phase, Pieces, Privilege, ProvinceId,
    RegionId, RouteId, Seat, Shape,
};

/// The reason for a refusal. [`explain`](Self::explain) puts it into words and names the rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`explain` documents each variant")]
pub enum Illegal {
    NoSuchAction,
    GameOver,
    WrongPhase(Phase),
    NoActionsLeft,
    EmptyStock,
    IncomeSize(u8),
    NotInStock { needs: Pieces, has: Pieces },
    NotInSupply { needs: Pieces, has: Pieces },
    HouseTaken { house: HouseId, by: Seat },
    HouseEmpty(HouseId),
    NotYours { house: HouseId, by: Seat },
    Yours(HouseId),
    Ship(HouseId),
    NoPermit(RegionId),
    OtherRegion(HouseId),
    AbilityComplete(Ability),

    NoMoreLifts,
    NothingLifted,
    Strands(HouseId),

    CannotPay { displaced: Shape, in_supply: u8 },
    WrongPayment { displaced: Shape },
    NoRefuge,
    Origin(RouteId),
    NotNearestRing { nearer: Option<HouseId> },
    AlreadyDown,
    NotYetDown,
    NoExtrasLeft,
    WrongSource { stock: Pieces, supply: Pieces },
    JustPutDown(HouseId),
    NoHouseForExtra,
    ExtraInHand,
    MustChangeHouse,

    RouteNotFilled { route: RouteId, missing: u8 },
    NotAnEnd { city: CityId, route: RouteId },
    NoSpace(CityId),
    PrivilegeTooLow { needs: Privilege, has: Privilege },
    NotOnRoute(Shape),
    NoOfficeYet(CityId),
    AbilityNotShown { ability: Ability, route: RouteId },
    NotTableRoute,
    TableSpaceTaken { by: Seat },

    WrongEffect(Effect),
    GreenCityFull(CityId),
    NotToBePlaced { pool: Pieces },
    InEngland(HouseId),

    MarkerNotHeld(Marker),
    MarkerWaits(Marker),
    NoTarget(Marker),
    SwapNeedsTwoOffices,
    SwapNeedsOwnOffice,
    NothingRemoved,
    TakesNoMarkers(RouteId),
    RouteHasMarker(RouteId),
    RouteHasPieces(RouteId),
    CitiesCompleted(RouteId),

    Closed(RouteId),
    NoPawn,
    FreeMoveUsed,
    FreeMoveInMidTurn,
    PawnStays,
    PawnTooFar { to: ProvinceId, steps: u8 },
}

impl Illegal {
    /// The reason as a sentence addressed to the seat. Seats count from 1, as in all text.
    #[rustfmt::skip]
    pub fn explain(self, board: &Board) -> String {
        use Illegal::*;
        let at = |house| board.house_name(house);
        let route_name = |route| &board.route(route).name;
        let city_name = |city| &board.city(city).name;
        let number = |seat: Seat| seat.index() + 1;
        match self {
            NoSuchAction => format!("The ids of this board run from 0 to {}.", board.actions().size() - 1),
            GameOver => "The game is over.".into(),
            WrongPhase(phase) => format!("The phase is {phase}: {}.", what_is_due(phase)),
            NoActionsLeft => "You have no action left; use a marker or end your turn (A1).".into(),
            EmptyStock => "Your stock is empty (A4).".into(),
            IncomeSize(size) => format!("Your bags and stock make an income of exactly {size} (A4)."),
            NotInStock { needs, has } => format!("That takes {} from your stock, which holds {} (A4).", spelt(needs), spelt(has)),
            NotInSupply { needs, has } => format!("That takes {} from your supply, which holds {}.", spelt(needs), spelt(has)),
            HouseTaken { house, by } => format!("{} is taken by a piece of seat {}.", at(house), number(by)),
            HouseEmpty(house) => format!("{} is empty.", at(house)),
            NotYours { house, by } => format!("The piece on {} belongs to seat {}, not to you.", at(house), number(by)),
            Yours(house) => format!("The piece on {} is your own, and this takes an opponent's.", at(house)),
            Ship(house) => format!("{} is a ship, which holds only a merchant (SE1).", at(house)),
            NoPermit(region) => {
                let region = board.region(region);
                let cities = one_of(region.permit_cities.iter().copied().map(city_name));
                format!("You have no permit left for {}. The rightmost office in {cities} gives one a turn (BR3).", region.name)
            }
            OtherRegion(house) => format!("{} lies in a region that this piece may not enter (BR5 to BR7).", at(house)),
            AbilityComplete(ability) => format!("Your {ability} ability is on its last step (A9)."),

            NoMoreLifts => "Nothing is lifted once the limit is reached or a piece is put down (A7, A8).".into(),
            NothingLifted => "Lift a piece first (A8).".into(),
            Strands(house) => format!("{} must stay empty for a piece that has nowhere else to go (D6, SE3).", at(house)),

            CannotPay { displaced, in_supply } => {
                let price = penalty(displaced);
                format!("Displacing a {displaced} takes {} pieces from your supply (1 to place, {price} to pay) and you have {in_supply} (D2).", price + 1)
            }
            WrongPayment { displaced } => format!("The piece there is a {displaced}, so you pay exactly {} (D2).", penalty(displaced)),
            NoRefuge => "No ring has an empty house for the displaced piece (D9).".into(),
            Origin(route) => format!("{} is where the displacement happened, so it receives no piece (D4).", route_name(route)),
            NotNearestRing { nearer: Some(house) } => format!("The piece must go to the nearest ring with room, such as to {} (D5).", at(house)),
            NotNearestRing { nearer: None } => "No ring has a house for this piece (D5).".into(),
            AlreadyDown => "The displaced piece is down; bring in an extra or say done (D6).".into(),
            NotYetDown => "The displaced piece must be put down first (D3).".into(),
            NoExtrasLeft => "You have no extra left (D3).".into(),
            WrongSource { stock, .. } if stock.total() > 0 => format!("This extra must come from your stock, which holds {} (D7).", spelt(stock)),
            WrongSource { supply, .. } if supply.total() > 0 => format!("This extra must come from your supply, which holds {} (D7).", spelt(supply)),
            WrongSource { .. } => "Your stock and supply are empty, so lift the extra from the board (D7).".into(),
            JustPutDown(house) => format!("The piece on {} was put down in this displacement (D8).", at(house)),
            NoHouseForExtra => "That piece would find no house (D6, D8).".into(),
            ExtraInHand => "Put the lifted extra down first (D8).".into(),
            MustChangeHouse => "An extra from the board must change house (D8).".into(),

            RouteNotFilled { route, missing } => {
                let houses = board.route(route).houses.len();
                format!("Your pieces fill {} of the {houses} houses of {}, and a claim takes all (C1).", houses - usize::from(missing), route_name(route))
            }
            NotAnEnd { city, route } => format!("{} is not a city of the claimed route, {} (C6).", city_name(city), route_name(route)),
            NoSpace(city) => format!("{} has no empty printed space (C6).", city_name(city)),
            PrivilegeTooLow { needs, has } => format!("That space is {needs} and your privilege is {has} (C6, C9)."),
            NotOnRoute(shape) => format!("That takes a {shape} from the route, and there is none on it (C6, C9, M6)."),
            NoOfficeYet(city) => format!("{} has no office yet, so it takes no extra office (M6).", city_name(city)),
            AbilityNotShown { ability, route } => format!("Neither city of {} upgrades {ability} (C8).", route_name(route)),
            NotTableRoute => format!("Only {} leads to the prestige table (C9).", one_of(board.table().map(|table| route_name(table.route)))),
            TableSpaceTaken { by } => format!("Seat {} holds that prestige space (C9).", number(by)),

            WrongEffect(effect) => format!("The route's permanent marker is {effect}; use that or say done (SE4)."),
            GreenCityFull(city) => format!("{} has all the green offices that it takes (EA6).", city_name(city)),
            NotToBePlaced { pool } => format!("The marker lets you choose only from {} (EA7, BR8).", spelt(pool)),
            InEngland(house) => format!("{} lies in England, and this marker places outside it (BR8).", at(house)),

            MarkerNotHeld(marker) => format!("You have no unused {marker} marker (M1)."),
            MarkerWaits(marker) => format!("You took your {marker} marker too recently to use it (M5, BB4)."),
            NoTarget(marker) => format!("The {marker} marker has nothing to work on (M12)."),
            SwapNeedsTwoOffices => "That space and the one to its right must both be filled (M8).".into(),
            SwapNeedsOwnOffice => "In this edition one of the two offices must be yours (BB5).".into(),
            NothingRemoved => "Remove at least one piece (M11).".into(),
            TakesNoMarkers(route) => format!("{} has a permanent marker or lies outside England, so it takes no marker (SE4, BR2).", route_name(route)),
            RouteHasMarker(route) => format!("{} has a marker already (M3).", route_name(route)),
            RouteHasPieces(route) => format!("{} has pieces on it (M3).", route_name(route)),
            CitiesCompleted(route) => format!("Both cities of {} are completed (M3).", route_name(route)),

            Closed(route) => format!("{} does not border the pawn's province (P3, P4).", route_name(route)),
            NoPawn => "This game is played without the pawn (P1).".into(),
            FreeMoveUsed => "You have made this turn's free move (P6).".into(),
            FreeMoveInMidTurn => "The free move comes before your turn or after it; a paid step is possible now (P6, P7).".into(),
            PawnStays => "The pawn is there already (P6, P7).".into(),
            PawnTooFar { to, steps: 1 } => format!("Province {} is no neighbour of the pawn's (P8).", board.province(to).number),
            PawnTooFar { to, steps } => format!("Province {} is more than {steps} steps away (P6).", board.province(to).number),
        }
    }
}

fn what_is_due(phase: Phase) -> &'static str {
    match phase {
        Phase::PawnSetup => "put the pawn in a province",
        Phase::Turn => "start an action, use a marker or end your turn",
        Phase::Move => "lift pieces, and then put them all down",
        Phase::Displaced => "put the displaced piece down, bring in an extra or say done",
        Phase::Reward => "choose an office, an upgrade, a prestige space or done",
        Phase::Upgrade => "choose an ability to upgrade",
        Phase::Swap => "choose the offices to swap",
        Phase::Remove => "remove a piece or say done",
        Phase::Marker => "put the shown marker on a route",
        Phase::Pawn => "move the pawn or say done",
        Phase::Effect => "use the route's permanent marker or say done",
        Phase::Over => "the game has ended",
    }
}

/// `2 traders and 1 merchant`.
fn spelt(pieces: Pieces) -> String {
    let plural = |shape| if pieces[shape] == 1 { "" } else { "s" };
    let parts: Vec<_> =
        pieces.shapes().map(|s| format!("{} {s}{}", pieces[s], plural(s))).collect();
    if parts.is_empty() {
        "nothing".into()
    } else {
        parts.join(" and ")
    }
}
