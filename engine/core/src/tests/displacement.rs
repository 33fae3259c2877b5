use super::position::*;

const ORIGIN: &str = "Groningen-Emden";
const RING_1: &str = "Emden-Osnabrueck";
const RING_2: [&str; 2] = ["Kampen-Osnabrueck", "Osnabrueck-Bremen"];
const FAR_AWAY: &str = "Coellen-Warburg:1";
const A_TRADER: &str = "displace t Groningen-Emden:1 pay 1t";
const A_MERCHANT: &str = "displace t Groningen-Emden:2 pay 2t";

fn start() -> Position {
    classic().route(BLUE, ORIGIN, "tm.")
}

/// Blue has nothing in stock or supply, so its extras come from the board.
fn bare() -> Position {
    start().stock(BLUE, 0, 0).supply(BLUE, 0, 0)
}

#[test]
fn d1_either_shape_replaces_an_opponents_piece_even_on_a_full_route() {
    let game = start().route(BLUE, ORIGIN, "..t").route(RED, RING_1, "t");
    assert_refused!(game, "displace t Emden-Osnabrueck:1 pay 1t", Yours(_));
    assert_refused!(game, "displace t Emden-Osnabrueck:2 pay 1t", HouseEmpty(_));
    assert_eq!(game.after("displace m Groningen-Emden:1 pay 1t").on(ORIGIN), "1m 2m 2t");
}

#[test]
fn d2_a_trader_costs_one_further_piece_and_a_merchant_two() {
    assert_eq!(start().listed("displace t Groningen-Emden:1 pay"), ["1m", "1t"]);
    assert_eq!(start().listed("displace t Groningen-Emden:2 pay"), ["1t1m", "2t"]);
    assert_eq!(start().listed("displace m Groningen-Emden:2 pay"), ["2t"]);
    assert_eq!(start().after("displace t Groningen-Emden:2 pay 1t1m").pieces(RED), "3t / 7t1m");
    assert_refused!(start(), "displace t Groningen-Emden:2 pay 1t", WrongPayment { .. });
    assert_refused!(start().supply(RED, 2, 0), A_MERCHANT, CannotPay { in_supply: 2, .. });
    assert_refused!(start().supply(RED, 1, 0), A_TRADER, CannotPay { in_supply: 1, .. });
}

#[test]
fn d3_the_owner_answers_with_one_extra_for_a_trader_and_two_for_a_merchant() {
    let mut game = start().holding(BLUE, &[Actions3]).after(A_TRADER);
    assert_eq!((game.due(), game.turn_seat()), ((Phase::Displaced, BLUE), RED));
    assert_refused!(game, "use actions-3", WrongPhase(_));
    assert_refused!(game, "done", NotYetDown);
    game.play("put Emden-Osnabrueck:1");
    assert_eq!(game.clone().after("done").due(), (Phase::Turn, RED));
    assert_eq!(game.after("place t Emden-Osnabrueck:2").due(), (Phase::Turn, RED));

    let game =
        start().after(A_MERCHANT).after("place t Emden-Osnabrueck:1, place t Emden-Osnabrueck:2");
    assert_refused!(game, "place t Emden-Osnabrueck:3", NoExtrasLeft);
}

#[test]
fn d4_rings_spread_by_shared_cities_and_leave_out_the_origin() {
    let game = start().after(A_TRADER);
    assert_eq!(game.listed_routes("put"), [RING_1]);
    assert_refused!(game, "put Groningen-Emden:3", Origin(_));
    assert_eq!(start().route(GREEN, RING_1, "tttt").after(A_TRADER).listed_routes("put"), RING_2);
}

#[test]
fn d5_the_ring_is_found_anew_for_each_piece() {
    let mut game = start().route(GREEN, RING_1, "ttt.").after(A_TRADER);
    assert_refused!(game, "put Kampen-Osnabrueck:1", NotNearestRing { .. });
    game.play("put Emden-Osnabrueck:4");
    assert_eq!(game.listed_routes("place t"), RING_2);
}

#[test]
fn d6_an_extra_may_go_first_only_if_a_house_remains() {
    let mut game = start().crowded(GREEN, &["Emden-Osnabrueck:1", FAR_AWAY]).after(A_MERCHANT);
    game.play("place t Emden-Osnabrueck:1");
    assert_refused!(game, "place t Coellen-Warburg:1", Strands(_));
    assert_eq!(game.after("put Coellen-Warburg:1").due(), (Phase::Turn, RED));
}

#[test]
fn d6_the_house_that_an_extra_leaves_counts_unless_it_is_on_the_origin() {
    let mut game = bare().route(BLUE, RING_1, "t").crowded(GREEN, &[FAR_AWAY]).after(A_TRADER);
    assert_eq!(game.listed("lift"), ["Emden-Osnabrueck:1"]);
    game.play("lift Emden-Osnabrueck:1, put Coellen-Warburg:1");
    assert_eq!(game.listed(""), ["put Emden-Osnabrueck:1"]);
}

#[test]
fn d7_extras_come_from_the_stock_then_the_supply_then_the_board() {
    let mut game = start().stock(BLUE, 0, 1).supply(BLUE, 1, 0).after(A_MERCHANT);
    assert_refused!(game, "place t Emden-Osnabrueck:1", WrongSource { .. });
    game.play("place m Emden-Osnabrueck:1");
    assert_refused!(game, "lift Groningen-Emden:1", WrongSource { .. });
    assert_eq!(game.after("place t Emden-Osnabrueck:2").pieces(BLUE), "/");

    let game = start().stock(BLUE, 0, 0).supply(BLUE, 1, 0).after(A_MERCHANT);
    assert_eq!(game.after("place t Emden-Osnabrueck:1").listed("lift"), ["Groningen-Emden:1"]);
}

#[test]
fn d8_an_extra_from_the_board_changes_house_and_was_not_just_put_down() {
    let mut game = bare().route(BLUE, RING_1, "t").route(GREEN, RING_1, ".tt.").after(A_MERCHANT);
    game.play("put Emden-Osnabrueck:4");
    assert_refused!(game, "lift Emden-Osnabrueck:4", JustPutDown(_));
    game.play("lift Emden-Osnabrueck:1");
    assert_refused!(game, "put Emden-Osnabrueck:1", MustChangeHouse);
    assert_refused!(game, "done", ExtraInHand);
    assert_eq!(game.listed_routes("put"), RING_2);
    game.play("put Kampen-Osnabrueck:1, lift Groningen-Emden:1");
    assert_eq!(game.listed(""), ["put Emden-Osnabrueck:1"]);
}

#[test]
fn d9_without_an_empty_house_in_a_ring_there_is_no_displacement() {
    assert_refused!(start().crowded(GREEN, &[ORIGIN]), A_TRADER, NoRefuge);
    let game = start().crowded(GREEN, &[FAR_AWAY]).after(A_TRADER).after("put Coellen-Warburg:1");
    assert_eq!((game.due(), game.pieces(BLUE)), ((Phase::Turn, RED), "6t1m / 5t".into()));
}
