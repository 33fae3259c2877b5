//! The messages of `proto/hansa/v1`, where their fields are described. Declaring them here spares
//! every build a protobuf compiler. An enum travels as its number: see [`number`](super::number).

/// `Name { tag => field: Type [prost's description], ... }`
macro_rules! messages {
    ($($name:ident { $($tag:tt => $field:ident: $type:ty [$($kind:tt)+],)+ })+) => {$(
        #[derive(Clone, PartialEq, prost::Message)]
        pub struct $name {
            $(#[prost($($kind)+, tag = $tag)] pub $field: $type,)+
        }
    )+};
}

messages! {
    Pieces {
        1 => traders: u32 [uint32],
        2 => merchants: u32 [uint32],
    }
    Action {
        1 => id: u32 [uint32],
        2 => text: String [string],
        3 => verb: u32 [uint32],
        4 => shape: u32 [uint32],
        5 => house: u32 [uint32],
        6 => route: u32 [uint32],
        7 => city: u32 [uint32],
        8 => space: u32 [uint32],
        9 => pieces: Option<Pieces> [message],
        10 => ability: u32 [uint32],
        11 => marker: u32 [uint32],
        12 => privilege: u32 [uint32],
        13 => province: u32 [uint32],
    }
    Office {
        1 => index: u32 [uint32],
        2 => shape: u32 [uint32],
        3 => privilege: u32 [uint32],
        4 => points: u32 [uint32],
    }
    City {
        1 => name: String [string],
        2 => offices: Vec<Office> [message, repeated],
        3 => abilities: Vec<u32> [uint32, repeated],
        4 => routes: Vec<u32> [uint32, repeated],
        5 => green: bool [bool],
        6 => regions: Vec<u32> [uint32, repeated],
        7 => x: u32 [uint32],
        8 => y: u32 [uint32],
    }
    Route {
        1 => name: String [string],
        2 => cities: Vec<u32> [uint32, repeated],
        3 => houses: Vec<u32> [uint32, repeated],
        4 => ships: Vec<u32> [uint32, repeated],
        5 => tavern: bool [bool],
        6 => permanent: u32 [uint32],
        7 => region: Option<u32> [uint32, optional],
    }
    TableSpace {
        1 => privilege: u32 [uint32],
        2 => points: u32 [uint32],
    }
    Province {
        1 => number: u32 [uint32],
        2 => neighbours: Vec<u32> [uint32, repeated],
        3 => routes: Vec<u32> [uint32, repeated],
    }
    Region {
        1 => name: String [string],
        2 => permit_cities: Vec<u32> [uint32, repeated],
        3 => points: Vec<u32> [uint32, repeated],
    }
    Board {
        1 => id: String [string],
        2 => hash: String [string],
        3 => cities: Vec<City> [message, repeated],
        4 => routes: Vec<Route> [message, repeated],
        5 => link_cities: Vec<u32> [uint32, repeated],
        6 => link_points: Vec<u32> [uint32, repeated],
        7 => table_route: u32 [uint32],
        8 => table_city: u32 [uint32],
        9 => table_spaces: Vec<TableSpace> [message, repeated],
        10 => completed_cities_limit: u32 [uint32],
        11 => provinces: Vec<Province> [message, repeated],
        12 => regions: Vec<Region> [message, repeated],
        13 => source: String [string],
    }
    // Setup comes in two halves. Joined end to end, their bytes are the whole message.
    SetupHead {
        1 => edition: String [string],
        2 => rules: u32 [uint32],
        3 => seats: u32 [uint32],
        4 => board: Option<BoardSource> [message],
    }
    SetupBody {
        4 => board: Option<Board> [message],
        5 => actions: Vec<Action> [message, repeated],
    }
    // All that the engine reads of a Board.
    BoardSource {
        13 => source: String [string],
    }
    Desk {
        1 => keys: u32 [uint32],
        2 => actions: u32 [uint32],
        3 => privilege: u32 [uint32],
        4 => book: u32 [uint32],
        5 => bags: u32 [uint32],
    }
    SeatState {
        1 => supply: Option<Pieces> [message],
        2 => stock: Option<Pieces> [message],
        3 => desk: Option<Desk> [message],
        4 => points: u32 [uint32],
        5 => markers: Vec<u32> [uint32, repeated],
        6 => waiting_markers: Vec<u32> [uint32, repeated],
        7 => used_markers: Vec<u32> [uint32, repeated],
        8 => plate: u32 [uint32],
        9 => linked: bool [bool],
    }
    AddedOffice {
        1 => city: u32 [uint32],
        2 => owner: u32 [uint32],
        3 => shape: u32 [uint32],
    }
    LiftedPiece {
        1 => owner: u32 [uint32],
        2 => shape: u32 [uint32],
        3 => house: u32 [uint32],
    }
    Displacement {
        1 => route: u32 [uint32],
        2 => owner: u32 [uint32],
        3 => shape: u32 [uint32],
        4 => down: bool [bool],
        5 => extras_left: u32 [uint32],
        6 => placed: Vec<u32> [uint32, repeated],
    }
    State {
        1 => phase: u32 [uint32],
        2 => to_act: Option<u32> [uint32, optional],
        3 => turn_seat: u32 [uint32],
        4 => round: u32 [uint32],
        5 => actions_left: u32 [uint32],
        6 => seats: Vec<SeatState> [message, repeated],
        7 => house_owners: Vec<i32> [sint32, repeated],
        8 => house_shapes: Vec<u32> [uint32, repeated],
        9 => office_owners: Vec<i32> [sint32, repeated],
        10 => office_shapes: Vec<u32> [uint32, repeated],
        11 => extra_offices: Vec<AddedOffice> [message, repeated],
        12 => green_offices: Vec<AddedOffice> [message, repeated],
        13 => city_controllers: Vec<i32> [sint32, repeated],
        14 => route_markers: Vec<u32> [uint32, repeated],
        15 => table_owners: Vec<i32> [sint32, repeated],
        16 => completed_cities: u32 [uint32],
        17 => bag: u32 [uint32],
        18 => pawn: Option<u32> [uint32, optional],
        19 => claimed_route: Option<u32> [uint32, optional],
        20 => shown_marker: u32 [uint32],
        21 => lifted: Vec<LiftedPiece> [message, repeated],
        22 => move_kind: u32 [uint32],
        23 => pieces_left: u32 [uint32],
        24 => displacement: Option<Displacement> [message],
        25 => placeable: Option<Pieces> [message],
        26 => spent_permits: Vec<u32> [uint32, repeated],
        27 => free_move: bool [bool],
        28 => free_move_deferred: bool [bool],
        29 => bag_exhausted: bool [bool],
        30 => ending: Vec<String> [string, repeated],
    }
    Played {
        1 => seat: u32 [uint32],
        2 => action: u32 [uint32],
    }
    Request {
        1 => number: u32 [uint32],
        2 => state: Option<State> [message],
        3 => played: Vec<Played> [message, repeated],
        4 => legal: Vec<u32> [uint32, repeated],
        5 => time_left: f64 [double],
        6 => bank_left: f64 [double],
    }
    // Its only kind that the engine writes.
    RefereeMessage {
        2 => request: Option<Request> [message],
    }
    // The engine's own, for `Game::to_bytes`.
    SavedGame {
        1 => edition: String [string],
        2 => seats: u32 [uint32],
        3 => built_in_board: String [string],
        4 => board_source: String [string],
        5 => taverns: Vec<u32> [uint32, repeated],
        6 => hidden: Vec<u32> [uint32, repeated],
        7 => position: Option<State> [message],
        8 => actions: Vec<u32> [uint32, repeated],
        9 => forfeited: Vec<bool> [bool, repeated],
    }
}
