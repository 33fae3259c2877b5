use super::position::*;
use crate::Edition;

#[test]
fn a1_turns_pass_in_seat_order_with_as_many_actions_as_the_desk_shows() {
    let mut game = classic().upgraded(BLUE, Actions, 3);
    game.play("income 3t, place t Kampen-Arnheim:1");
    assert_refused!(game, "income 3t", NoActionsLeft);
    game.play("end");
    assert_eq!((game.due(), game.actions_left()), ((Phase::Turn, BLUE), 4));
    game.play("end, end");
    assert_eq!((game.due(), game.state.round(), game.actions_left()), ((Phase::Turn, RED), 2, 2));
}

#[test]
fn a2_a_turn_ends_only_by_choice_and_not_within_an_action() {
    let mut game = classic().after("place t Kampen-Arnheim:1, lift Kampen-Arnheim:1");
    assert_refused!(game, "end", WrongPhase(Phase::Move));
    game.play("put Kampen-Arnheim:2");
    assert_eq!((game.due(), game.listed("")), ((Phase::Turn, RED), vec!["end"]));
}

#[test]
fn a3_markers_are_placed_then_the_pawn_moves_then_the_next_seat_starts() {
    let mut game = position(Edition::Classic, "hansa-3", 2).pawn(1).drawn().after("end");
    assert_eq!(game.due(), (Phase::Marker, RED));
    game.play("marker Kampen-Arnheim");
    assert_eq!(game.due(), (Phase::Pawn, RED));
    assert_eq!(game.after("done").due(), (Phase::Turn, BLUE));
}

#[test]
fn a4_income_is_any_mix_of_the_full_amount() {
    let game = classic().stock(RED, 2, 3);
    assert_eq!(game.listed("income"), ["1t2m", "2t1m", "3m"]);
    assert_refused!(game, "income 2t", IncomeSize(3));
    assert_refused!(game, "income 3t", NotInStock { .. });
    assert_eq!(game.after("income 2t1m").pieces(RED), "7t2m / 2m");
}

#[test]
fn a4_a_small_stock_is_taken_whole_and_an_empty_one_gives_no_income() {
    assert_eq!(classic().stock(RED, 1, 1).listed("income"), ["1t1m"]);
    assert_refused!(classic().stock(RED, 0, 0), "income 1t", EmptyStock);
}

#[test]
fn a5_a_piece_from_the_supply_goes_on_any_empty_house() {
    let mut game = classic().route(BLUE, "Kampen-Arnheim", "t.t");
    assert_eq!((game.listed("place t").len(), game.listed("place m").len()), (99, 99));
    assert_refused!(game, "place t Kampen-Arnheim:1", HouseTaken { by: BLUE, .. });
    game.play("place m Kampen-Arnheim:2");
    assert_eq!(game.on("Kampen-Arnheim"), "2t 1m 2t");
    assert_refused!(game, "place m Groningen-Emden:1", NotInSupply { .. });
}

#[test]
fn a6_displace_and_claim_cost_one_action_each() {
    let mut game =
        classic().route(RED, "Kampen-Osnabrueck", "t.").route(BLUE, "Kampen-Osnabrueck", ".t");
    game.play("displace t Kampen-Osnabrueck:2 pay 1t, put Kampen-Arnheim:1, done");
    assert_eq!(game.actions_left(), 1);
    assert_eq!(game.after("claim Kampen-Osnabrueck, done").actions_left(), 0);
}

#[test]
fn a7_a_move_takes_own_pieces_up_to_the_book_anywhere() {
    let start = classic().route(RED, "Emden-Osnabrueck", "tttt").route(BLUE, "Kampen-Arnheim", "t");
    assert_refused!(start, "lift Kampen-Arnheim:1", NotYours { by: BLUE, .. });
    let lifts = "lift Emden-Osnabrueck:1, lift Emden-Osnabrueck:2";
    assert_eq!(start.clone().upgraded(RED, Book, 1).after(lifts).listed("lift").len(), 2);
    let mut game = start.after(lifts);
    assert_refused!(game, "lift Emden-Osnabrueck:3", NoMoreLifts);
    assert_refused!(game, "put Kampen-Arnheim:1", HouseTaken { .. });
    game.play("put Quedlinburg-Halle:4, put Coellen-Warburg:1");
    assert_eq!((game.on("Quedlinburg-Halle"), game.actions_left()), (". . . 1t".into(), 1));
}

#[test]
fn a8_pieces_go_down_in_the_order_lifted_and_may_trade_places() {
    let mut game = classic().upgraded(RED, Book, 1).route(RED, "Kampen-Arnheim", "tmt");
    game.play("lift Kampen-Arnheim:1, lift Kampen-Arnheim:2, put Kampen-Arnheim:2");
    assert_refused!(game, "lift Kampen-Arnheim:3", NoMoreLifts);
    game.play("put Kampen-Arnheim:1");
    assert_eq!(game.on("Kampen-Arnheim"), "1m 1t 1t");
    assert_eq!(game.after("lift Kampen-Arnheim:3, put Kampen-Arnheim:3").actions_left(), 0);
}

#[test]
fn a9_an_upgrade_frees_its_piece_and_applies_at_once() {
    let mut game = classic().upgraded(RED, Keys, 4).holding(RED, &[Upgrade, Upgrade]);
    game.play("use upgrade");
    assert_refused!(game, "upgrade keys", AbilityComplete(Keys));
    game.play("upgrade book, use upgrade, upgrade bags");
    assert_eq!((game.pieces(RED), game.listed("income")), ("6t2m / 6t".into(), vec!["5t"]));
}

#[test]
fn a10_an_upgrade_of_actions_adds_the_difference() {
    for (upgrades, gained) in [(0, 1), (1, 0), (2, 1), (3, 0), (4, 1)] {
        let game = classic()
            .upgraded(RED, Actions, upgrades)
            .actions(0)
            .holding(RED, &[Upgrade, Actions4]);
        assert_eq!(game.clone().after("use upgrade, upgrade actions").actions_left(), gained);
        assert_eq!(
            game.after("use actions-4, use upgrade, upgrade actions").actions_left(),
            4 + gained
        );
    }
}
