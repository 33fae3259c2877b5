use super::position::*;

fn may_open_extra(game: Position) -> Position {
    game.holding(RED, &[ExtraOffice])
        .route(RED, "Stade-Hamburg", "ttm")
        .after("claim Stade-Hamburg")
}

#[test]
fn m1_a_marker_works_once_and_is_kept() {
    let game = classic().holding(RED, &[Actions3]).after("use actions-3");
    assert_refused!(game, "use actions-3", MarkerNotHeld(Actions3));
    assert_eq!((game.seat(RED).used_markers.total(), game.score(RED).markers), (1, 1));
}

#[test]
fn m2_drawing_the_last_marker_does_not_end_the_game() {
    let mut game = classic().bag(&[Upgrade]).route(RED, "Hildesheim-Goslar", "ttt");
    game.play("claim Hildesheim-Goslar, done");
    assert_eq!((game.phase(), game.bag_size(), game.plate_size(RED)), (Phase::Turn, 0, 1));
}

#[test]
fn m3_markers_go_in_the_order_drawn_on_bare_routes_beside_an_empty_space() {
    let mut game = classic().bag(&[Upgrade, Actions4]).drawn().drawn().holding(RED, &[Actions3]);
    game = game
        .route(BLUE, "Kampen-Arnheim", "t")
        .present(BLUE, "Duisburg Dortmund Dortmund")
        .after("end");
    assert_eq!((game.shown_marker(), game.listed("").len()), (Some(Upgrade), 32 - 3));
    assert_refused!(game, "marker Hildesheim-Goslar", RouteHasMarker(_));
    assert_refused!(game, "marker Kampen-Arnheim", RouteHasPieces(_));
    assert_refused!(game, "marker Duisburg-Dortmund", CitiesCompleted(_));
    assert_refused!(game, "use actions-3", WrongPhase(Phase::Marker));
    game.play("marker Osnabrueck-Bremen");
    assert_eq!(
        (game.marker_on("Osnabrueck-Bremen"), game.shown_marker()),
        (Some(Upgrade), Some(Actions4))
    );
}

#[test]
fn m4_a_marker_that_finds_no_route_waits_for_a_later_turn() {
    let game = classic().bag(&[Upgrade]).drawn().route(BLUE, "Kampen-Osnabrueck", "tt");
    let mut game = game.crowded(GREEN, &[]).after("end");
    assert_eq!((game.due(), game.plate_size(RED)), ((Phase::Turn, BLUE), 1));
    game.play("claim Kampen-Osnabrueck, done, end, end, end");
    assert_eq!(
        (game.due(), game.listed("")),
        ((Phase::Marker, RED), vec!["marker Kampen-Osnabrueck"])
    );
}

#[test]
fn m5_a_new_marker_waits_a_turn_but_an_older_one_of_its_kind_does_not() {
    let mut game = classic().holding(RED, &[Swap]).offices("Minden", &[BLUE, GREEN]).actions(1);
    game = game.route(RED, "Lueneburg-Perleberg", "ttt").after("claim Lueneburg-Perleberg");
    assert_refused!(game, "use swap", WrongPhase(Phase::Reward));
    game.play("done, use swap, swap Minden:1");
    assert_refused!(game, "use swap", MarkerWaits(Swap));
    game.play("end, marker Kampen-Arnheim, end, end");
    assert_eq!(game.after("use swap, swap Minden:1").actions_left(), 2);
}

#[test]
fn m6_an_extra_office_of_either_shape_goes_left_of_an_existing_office() {
    let game = may_open_extra(classic().offices("Stade", &[BLUE]).extra_office("Stade", GREEN));
    assert_eq!(game.listed("extra-office"), ["Stade m", "Stade t"]);
    assert_refused!(game, "extra-office Hamburg t", NoOfficeYet(_));
    let game = game.after("extra-office Stade m");
    assert_eq!((game.row("Stade"), game.pieces(RED)), ("1m 3t 2m".into(), "5t1m / 8t".into()));
}

#[test]
fn m7_an_extra_office_fills_no_printed_space() {
    let game =
        may_open_extra(classic().offices("Hamburg", &[BLUE, BLUE])).after("extra-office Hamburg t");
    let next = game.next_space(game.rules.board(), game.city("Hamburg")).unwrap();
    assert_eq!((next.privilege, game.completed(), game.seat(RED).points), (Privilege::Black, 0, 0));
    assert_eq!(game.score(RED).network, 1);
}

#[test]
fn m8_a_swap_exchanges_any_two_neighbouring_printed_offices() {
    let game = classic().offices("Groningen", &[BLUE, GREEN]).offices("Minden", &[BLUE, BLUE]);
    let game = game.present(RED, "Hamburg").extra_office("Hamburg", BLUE);
    let mut game = game.holding(RED, &[Swap]).after("use swap");
    assert_eq!(game.listed(""), ["swap Groningen:1", "swap Minden:1"]);
    assert_refused!(game, "swap Minden:2", SwapNeedsTwoOffices);
    game.play("swap Groningen:1");
    assert_eq!((game.row("Groningen"), game.all_points()), ("3m 2t".into(), vec![0; 3]));
}

#[test]
fn m9_the_upgrade_marker_offers_every_ability() {
    let game = classic().holding(RED, &[Upgrade]).after("use upgrade");
    assert_eq!(game.listed("upgrade"), ["actions", "bags", "book", "keys", "privilege"]);
    assert_eq!(game.after("upgrade keys").seat(RED).value(Keys), 2);
}

#[test]
fn m10_extra_actions_add_up() {
    let game = classic().holding(RED, &[Actions3, Actions4, Actions4]);
    assert_eq!(game.after("use actions-3, use actions-4, use actions-4").actions_left(), 13);
}

#[test]
fn m11_remove_3_sends_one_to_three_pieces_to_their_owners_supplies() {
    let game = classic().route(BLUE, "Kampen-Arnheim", "tmt").route(RED, "Stade-Hamburg", "t");
    let mut game = game.holding(RED, &[Remove3]).after("use remove-3");
    assert_refused!(game, "done", NothingRemoved);
    game.play("remove Kampen-Arnheim:2");
    assert_eq!(game.clone().after("done").due(), (Phase::Turn, RED));
    game.play("remove Stade-Hamburg:1, remove Kampen-Arnheim:1");
    assert_eq!([game.pieces(RED), game.pieces(BLUE)], ["6t1m / 6t", "7t2m / 5t"]);
    assert_eq!((game.due(), game.actions_left()), ((Phase::Turn, RED), 2));
}

#[test]
fn m12_a_marker_without_a_target_cannot_be_used() {
    let mut game = classic().holding(RED, &[Swap, Remove3, Upgrade]);
    for (ability, last) in [(Keys, 4), (Actions, 5), (Ability::Privilege, 3), (Book, 3), (Bags, 3)]
    {
        game = game.upgraded(RED, ability, last);
    }
    for text in ["use swap", "use remove-3", "use upgrade"] {
        assert_refused!(game, text, NoTarget(_));
    }
    game.play("place t Kampen-Arnheim:1, use remove-3, remove Kampen-Arnheim:1");
    assert_eq!(game.phase(), Phase::Turn);
}
