use super::position::*;

const NINE_COMPLETED: &str = "Stade Bremen Lueneburg Brunswick Duisburg Kampen Kampen \
                              Emden Emden Halle Halle Luebeck Luebeck";

fn at_goslar(game: Position) -> Position {
    game.route(RED, "Hildesheim-Goslar", "ttt").after("claim Hildesheim-Goslar")
}

#[test]
fn e1_twenty_points_end_the_game_even_an_opponents() {
    let ending = |points| {
        at_goslar(classic().present(BLUE, "Goslar").points(BLUE, points)).after("done").ending()
    };
    assert_eq!((ending(18), ending(19)), (vec![], vec![Ending::Points]));
}

#[test]
fn e1_so_do_ten_completed_cities_and_a_draw_from_the_empty_bag() {
    let game = at_goslar(classic().present(BLUE, NINE_COMPLETED));
    assert_eq!(game.clone().after("office Hildesheim").ending(), []);
    assert_eq!(game.after("office Goslar").ending(), [Ending::Cities]);
    assert_eq!(at_goslar(classic().bag(&[])).after("done").ending(), [Ending::Markers]);
}

#[test]
fn e2_the_last_claim_is_finished_and_nothing_follows() {
    let game = at_goslar(classic().bag(&[]).holding(RED, &[Upgrade])).after("office Goslar");
    assert_eq!((game.row("Goslar"), game.seat(RED).unused_markers.total()), ("1t".into(), 2));
    assert_eq!((game.phase(), game.to_act(), game.listed("")), (Phase::Over, None, vec![]));
    assert_refused!(game, "use upgrade", GameOver);
}

#[test]
fn e3_the_game_ends_when_round_200_finishes() {
    let game = classic().round(199).after("end, end, end, end, end");
    assert_eq!((game.state.round(), game.due()), (200, (Phase::Turn, GREEN)));
    assert_eq!(game.after("end").ending(), [Ending::Rounds]);
}

#[test]
fn e4_every_cause_is_recorded_but_not_a_round_cut_short() {
    let game =
        classic().round(200).bag(&[]).present(BLUE, NINE_COMPLETED).present(GREEN, "Hildesheim");
    let game = at_goslar(game.points(GREEN, 19)).after("office Goslar");
    assert_eq!(game.ending(), [Ending::Points, Ending::Cities, Ending::Markers]);
}
