use super::position::*;

fn at_belgard(game: Position) -> Position {
    game.route(RED, "Anklam-Belgard", "ttm").after("claim Anklam-Belgard")
}

fn with_green_office(game: Position) -> Position {
    game.route(RED, "Malmoe-Visby", "tmt").after("claim Malmoe-Visby, done")
}

#[test]
fn ea1_the_link_the_table_and_waren() {
    let game = eastern().present(RED, "Luebeck Wismar Stralsund Malmoe");
    let game = game.route(RED, "Danzig-Koenigsberg", "tttm").after("claim Danzig-Koenigsberg");
    assert_eq!(game.listed("table"), ["white"]);
    assert_eq!(game.after("office Danzig").seat(RED).points, 7);
    let game = eastern().route(RED, "Wismar-Waren", "ttt").after("claim Wismar-Waren");
    assert_eq!(game.listed("upgrade"), ["actions", "bags"]);
}

#[test]
fn ea2_a_green_city_has_no_spaces_but_its_offices_count() {
    assert_refused!(at_belgard(eastern()), "office Belgard", NoSpace(_));
    let game = at_belgard(eastern().present(BLUE, "Belgard Danzig"));
    assert_eq!((game.all_points(), game.score(BLUE).network), (vec![0, 1, 0], 2));
}

#[test]
fn ea3_an_extra_office_goes_leftmost_even_into_an_empty_green_city() {
    let holding = || eastern().holding(RED, &[ExtraOffice]);
    assert_eq!(at_belgard(holding()).listed("extra-office"), ["Belgard m", "Belgard t"]);
    let game = at_belgard(holding().present(BLUE, "Belgard")).after("extra-office Belgard m");
    assert_eq!((game.row("Belgard"), game.controller("Belgard")), ("1m 2t".into(), Some(BLUE)));
}

#[test]
fn ea4_the_first_office_completes_a_green_city_once() {
    let game = eastern().present(BLUE, "Anklam Anklam").holding(RED, &[ExtraOffice]).drawn();
    assert!(game.clone().after("end").listed("marker").contains(&"Anklam-Belgard"));
    let game = at_belgard(game).after("extra-office Belgard t");
    assert_eq!(game.completed(), 2);
    let game = with_green_office(game).after("green-office Belgard t, end");
    assert_eq!(game.completed(), 2);
    assert_refused!(game, "marker Anklam-Belgard", CitiesCompleted(_));
}

#[test]
fn ea4_only_green_offices_swap_there() {
    let game = eastern().extra_office("Waren", RED).present(BLUE, "Waren").holding(RED, &[Swap]);
    assert_refused!(game, "use swap", NoTarget(Swap));
    assert_eq!(game.present(RED, "Waren").after("use swap, swap Waren:1").row("Waren"), "1t 1t 2t");
}

#[test]
fn ea5_upgrade_privilege() {
    let claimed = |game: Position| {
        game.route(RED, "Stralsund-Malmoe", "tmm").after("claim Stralsund-Malmoe, done")
    };
    assert_refused!(claimed(eastern()), "upgrade keys", WrongEffect(_));
    assert_eq!(
        claimed(eastern()).after("upgrade privilege").seat(RED).privilege(),
        Privilege::Orange
    );
    assert_eq!(claimed(eastern().upgraded(RED, Ability::Privilege, 3)).phase(), Phase::Turn);
}

#[test]
fn ea6_a_green_office_comes_from_the_supply_and_goes_rightmost() {
    let game = eastern().supply(RED, 0, 1).offices("Dresden", &[BLUE; 8]).present(BLUE, "Waren");
    let game = with_green_office(game.present(RED, "Luebeck Wismar Stettin Kulm Belgard Danzig"));
    assert_eq!(game.listed("green-office"), ["Belgard m", "Waren m"]);
    assert_refused!(game, "green-office Dresden m", GreenCityFull(_));
    let game = game.after("green-office Waren m");
    assert_eq!([game.row("Waren"), game.pieces(RED)], ["2t 1m", "/ 8t1m"]);
    assert_eq!(game.seat(RED).points, 7);
}

#[test]
fn ea7_up_to_two_unused_pieces_of_the_route_go_to_any_houses() {
    let game = eastern().stock(RED, 0, 2).route(RED, "Malmoe-Danzig", "mttt");
    let mut game = game.after("claim Malmoe-Danzig, office Malmoe");
    assert_refused!(game, "place m Thorn-Krakau:1", NotToBePlaced { .. });
    game.play("place t Malmoe-Danzig:2");
    assert_eq!(game.clone().after("done").pieces(RED), "5t1m / 2t2m");
    game.play("place t Thorn-Krakau:1");
    assert_eq!((game.phase(), game.pieces(RED)), (Phase::Turn, "5t1m / 1t2m".into()));
}
