use super::position::*;

const ENGLAND: &str = "Oxford-London";
const WALES: &str = "Pembroke-Cardiff";
const SCOTLAND: &str = "Glasgow-Falkirk";

fn region_points(game: &Position) -> Vec<u16> {
    game.rules.seats().map(|seat| game.score(seat).regions).collect()
}

#[test]
fn br1_the_link_the_table_and_eight_cities() {
    let game = britannia().present(RED, "Oxford London Cambridge Coventry Nottingham");
    let linked = game.route(RED, "Durham-York", "ttt").after("claim Durham-York, office York");
    assert_eq!(linked.seat(RED).points, 7);
    let game =
        britannia().present(BLUE, "Glasgow Dunbar Durham Lancaster Ipswich Bristol York York");
    let table =
        game.clone().route(RED, "Plymouth-Salisbury", "tttm").after("claim Plymouth-Salisbury");
    assert_eq!(table.after("table white").ending(), []);
    let game = game.route(RED, "Carlisle-Richmond", "ttt").after("claim Carlisle-Richmond");
    assert_eq!(game.after("office Richmond").ending(), [Ending::Cities]);
}

#[test]
fn br2_markers_are_placed_only_in_england() {
    let game = britannia().drawn().after("end");
    assert_refused!(game, "marker Pembroke-Cardiff", TakesNoMarkers(_));
    // Of 40 routes, 7 are Welsh, 6 Scottish, 2 have a permanent marker and 2 a start marker.
    assert_eq!(game.listed("marker").len(), 23);
}

#[test]
fn br3_the_rightmost_office_gives_one_permit_a_turn() {
    let game =
        britannia().offices("Cardiff", &[BLUE, BLUE, RED]).offices("Carlisle", &[RED, RED, BLUE]);
    let mut game = game.route(BLUE, WALES, "..t");
    assert_refused!(game, "place t Glasgow-Falkirk:1", NoPermit(_));
    game.play("place t Pembroke-Cardiff:1");
    assert_refused!(game, "displace t Pembroke-Cardiff:3 pay 1t", NoPermit(_));
    game.play(
        "end, end, end, end, displace t Pembroke-Cardiff:3 pay 1t, put Cardiff-Oxford:1, done",
    );
    assert_refused!(game, "place t Pembroke-Cardiff:2", NoPermit(_));
}

#[test]
fn br4_a_permit_works_at_once_and_london_is_spent_last() {
    let mut game =
        britannia().actions(5).present(RED, "London").route(RED, "Cardiff-Coventry", "ttt");
    game.play("claim Cardiff-Coventry, office Cardiff, place t Pembroke-Cardiff:1");
    assert!(game.listed_routes("place t").contains(&SCOTLAND));
    game.play("place t Pembroke-Cardiff:2");
    assert_refused!(game, "place t Glasgow-Falkirk:1", NoPermit(_));
    // A new rightmost office does not bring a spent permit back.
    assert_refused!(
        game.clone().present(RED, "Cardiff"),
        "place t Pembroke-Cardiff:3",
        NoPermit(_)
    );
}

#[test]
fn br5_a_moved_piece_stays_in_its_region_or_goes_to_england() {
    let game = britannia().route(RED, WALES, "ttt").route(RED, ENGLAND, "t");
    assert_eq!(game.listed("claim"), [WALES]);
    let mut game = game.after("lift Pembroke-Cardiff:1, lift Oxford-London:1");
    assert_refused!(game, "put Glasgow-Falkirk:1", OtherRegion(_));
    assert!(game.listed_routes("put").contains(&ENGLAND));
    game.play("put Conway-Chester:1");
    assert_refused!(game, "put Pembroke-Cardiff:1", OtherRegion(_));
}

#[test]
fn br6_rings_are_built_from_the_origins_region_and_england() {
    let game =
        britannia().route(BLUE, "Cardiff-Oxford", "t").after("displace t Cardiff-Oxford:1 pay 1t");
    assert_eq!(game.listed_routes("put"), ["Cardiff-Coventry", ENGLAND, "Oxford-Salisbury"]);

    let game = britannia().present(RED, "Cardiff").stock(BLUE, 0, 0).supply(BLUE, 0, 0);
    let game = game.route(BLUE, WALES, "t").route(BLUE, SCOTLAND, "t");
    let game = game.after("displace t Pembroke-Cardiff:1 pay 1t");
    let ring = ["Cardiff-Coventry", "Cardiff-Oxford", "Montgomery-Cardiff", "Montgomery-Pembroke"];
    assert_eq!(game.listed_routes("put"), ring);
    assert_eq!(game.after("lift Glasgow-Falkirk:1").listed_routes("put"), ring[..2]);
}

#[test]
fn br7_move_3_keeps_a_piece_in_its_region_and_remove_3_works_anywhere() {
    let game = britannia().route(BLUE, WALES, "t").holding(RED, &[Move3, Remove3]);
    let moving = game.clone().after("use move-3, lift Pembroke-Cardiff:1");
    assert_refused!(moving, "put Oxford-London:1", OtherRegion(_));
    assert_eq!(moving.listed_routes("put").len(), 7);
    assert_eq!(game.after("use remove-3, remove Pembroke-Cardiff:1").on(WALES), ". . .");
}

#[test]
fn br8_two_pieces_from_the_stock_go_to_wales_or_scotland_without_a_permit() {
    let game = britannia().stock(RED, 0, 0).route(RED, "Southampton-Calais", "mmt");
    let mut game = game.after("claim Southampton-Calais, office Calais");
    assert_refused!(game, "place m Oxford-London:1", InEngland(_));
    assert_refused!(game, "place t Pembroke-Cardiff:1", NotToBePlaced { .. });
    game.play("place m Pembroke-Cardiff:1, place m Glasgow-Falkirk:1");
    assert_eq!((game.phase(), game.pieces(RED)), (Phase::Turn, "5t1m /".into()));
}

#[test]
fn br9_regions_rank_by_cities_controlled_then_by_offices() {
    let game =
        britannia().offices("Cardiff", &[YELLOW, YELLOW, GREEN, GREEN]).present(BLUE, "Chester");
    let game = game.present(RED, "Conway Pembroke");
    assert_eq!(region_points(&game), [7, 2, 4, 0]);
    assert_eq!(region_points(&britannia().present(BLUE, "IsleOfMan London")), [0, 14, 0, 0]);
}

#[test]
fn br10_tied_seats_share_the_points_of_their_places() {
    let game = britannia().offices("Conway", &[GREEN, RED]).present(BLUE, "Chester");
    assert_eq!(region_points(&game), [5, 5, 2, 0]);
    let game =
        britannia().present(RED, "Conway").present(BLUE, "Chester").present(GREEN, "Cardiff");
    assert_eq!(region_points(&game), [4, 4, 4, 0]);
}
