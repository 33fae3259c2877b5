use super::position::*;
use crate::Edition;

/// All but Minden of a chain from Arnheim to Stendal.
const CHAIN: &str = "Arnheim Muenster Brunswick Stendal";

fn claiming(game: Position, route: &str, shapes: &str) -> Position {
    game.route(RED, route, shapes).after(&format!("claim {route}"))
}

#[test]
fn c1_only_a_route_full_of_own_pieces_can_be_claimed() {
    let mut game = classic().route(RED, "Kampen-Arnheim", "tm.");
    assert_refused!(game, "claim Kampen-Arnheim", RouteNotFilled { missing: 1, .. });
    assert!(game.clone().route(BLUE, "Kampen-Arnheim", "..t").listed("claim").is_empty());
    game.play("place t Kampen-Arnheim:3");
    assert_eq!((game.phase(), game.listed("claim")), (Phase::Turn, vec!["Kampen-Arnheim"]));
}

#[test]
fn c2_most_offices_control_and_a_tie_goes_to_the_rightmost() {
    let control = |seats: &[_]| classic().offices("Minden", seats).controller("Minden");
    assert_eq!(control(&[]), None);
    assert_eq!(control(&[RED, RED, BLUE]), Some(RED));
    assert_eq!(control(&[RED, BLUE, BLUE, RED]), Some(RED));
    assert_eq!(control(&[RED, BLUE, RED, BLUE]), Some(BLUE));
    let game = classic().offices("Minden", &[BLUE]).extra_office("Minden", RED);
    assert_eq!(game.controller("Minden"), Some(BLUE));
    assert_eq!(game.extra_office("Minden", RED).controller("Minden"), Some(RED));
}

#[test]
fn c3_a_route_pays_the_old_controller_even_when_the_new_office_takes_the_city() {
    let game = claiming(classic().present(BLUE, "Arnheim Kampen"), "Kampen-Arnheim", "ttm");
    let game = game.after("office Arnheim");
    assert_eq!((game.controller("Arnheim"), game.all_points()), (Some(RED), vec![0, 2, 0]));
}

#[test]
fn c4_the_routes_marker_is_taken_and_another_drawn() {
    let game = claiming(classic(), "Lueneburg-Perleberg", "ttt");
    assert_eq!(game.seat(RED).unused_markers.iter().collect::<Vec<_>>(), [Swap]);
    assert_eq!(
        (game.marker_on("Lueneburg-Perleberg"), game.plate_size(RED), game.bag_size()),
        (None, 1, 12)
    );
}

#[test]
fn c5_one_reward_or_none_and_the_rest_goes_to_the_stock() {
    let game = claiming(classic(), "Groningen-Emden", "ttm");
    assert_eq!(game.listed(""), ["done", "office Emden", "office Groningen", "upgrade book"]);
    assert_eq!(game.clone().after("done").pieces(RED), "5t1m / 8t1m");
    let game = game.after("office Emden");
    assert_eq!(
        (game.pieces(RED), game.on("Groningen-Emden")),
        ("5t1m / 8t".into(), ". . .".into())
    );
    assert_eq!(game.phase(), Phase::Turn);
}

#[test]
fn c6_an_office_needs_the_shape_and_colour_of_the_leftmost_empty_space() {
    let game = claiming(classic().offices("Arnheim", &[RED]), "Kampen-Arnheim", "ttt");
    assert_refused!(game, "office Arnheim", NotOnRoute(Shape::Merchant));
    assert_refused!(game, "office Kampen", PrivilegeTooLow { needs: Privilege::Orange, .. });
    assert_refused!(game, "office Minden", NotAnEnd { .. });
    assert_eq!(
        game.upgraded(RED, Ability::Privilege, 2).after("office Kampen").row("Kampen"),
        "1t"
    );
    assert_refused!(
        claiming(classic(), "Duisburg-Dortmund", "mm"),
        "office Duisburg",
        NotOnRoute(_)
    );
}

#[test]
fn c7_printed_points_and_completion_count_at_once() {
    let game = claiming(classic(), "Stade-Hamburg", "mtt").after("office Stade");
    assert_eq!((game.all_points(), game.completed()), (vec![1, 0, 0], 1));
    assert_refused!(claiming(game, "Stade-Hamburg", "mtt"), "office Stade", NoSpace(_));
}

#[test]
fn c8_a_route_into_an_ability_city_upgrades_it_even_when_completed() {
    let game = claiming(classic().offices("Stade", &[BLUE]), "Stade-Hamburg", "ttt");
    assert_refused!(game, "upgrade keys", AbilityNotShown { .. });
    assert_eq!(game.after("upgrade privilege").seat(RED).privilege(), Privilege::Orange);
}

#[test]
fn c9_a_merchant_from_the_route_takes_any_allowed_prestige_space() {
    let pink = || classic().upgraded(RED, Ability::Privilege, 2);
    assert_refused!(claiming(pink(), "Coellen-Warburg", "tttt"), "table white", NotOnRoute(_));
    assert_refused!(claiming(pink(), "Paderborn-Warburg", "mtt"), "table white", NotTableRoute);
    let game = claiming(pink(), "Coellen-Warburg", "mttt");
    assert_eq!(game.listed("table"), ["orange", "pink", "white"]);
    let game = game.after("table pink");
    assert_eq!((game.pieces(RED), game.all_points()), ("5t1m / 9t".into(), vec![0; 3]));
    assert_eq!(game.controller("Coellen"), None);
    assert_refused!(
        claiming(game, "Coellen-Warburg", "mttt"),
        "table pink",
        TableSpaceTaken { by: RED }
    );
}

#[test]
fn c10_the_link_scores_7_then_4_then_2() {
    let mut game = position(Edition::Classic, "hansa-5", 5).present(RED, CHAIN);
    for (other, points) in [(BLUE, 7), (GREEN, 4), (YELLOW, 2), (PURPLE, 0)] {
        let linked = claiming(game.clone(), "Minden-Paderborn", "ttt").after("office Minden");
        assert_eq!((linked.seat(RED).points, linked.seat(RED).linked), (points, true));
        game = game.linked(other);
    }
    let gap = classic().present(RED, "Muenster Brunswick Stendal");
    assert!(!claiming(gap, "Minden-Paderborn", "ttt").after("office Minden").seat(RED).linked);
}

#[test]
fn c11_an_extra_office_can_make_the_link_which_scores_only_once() {
    let game = classic().present(RED, CHAIN).present(BLUE, "Minden").holding(RED, &[ExtraOffice]);
    let game = claiming(game, "Minden-Paderborn", "ttt").after("extra-office Minden t");
    assert_eq!(game.seat(RED).points, 7);
    assert_eq!(
        claiming(game, "Minden-Paderborn", "ttt").after("office Paderborn").seat(RED).points,
        7
    );
}

#[test]
fn c12_a_claim_scores_nothing_else() {
    let game = claiming(classic(), "Hildesheim-Goslar", "ttt").after("office Goslar");
    assert_eq!(game.all_points(), [0, 0, 0]);
}
