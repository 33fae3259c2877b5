use super::position::*;

/// One house and two ships; its marker is `move_any_2`.
const SEA: &str = "Wismar-Stralsund";
const CLAIM: &str = "claim Wismar-Stralsund, done";

#[test]
fn se1_a_ship_holds_only_a_merchant() {
    let game = eastern().route(BLUE, SEA, "..m").route(RED, "Thorn-Krakau", "t");
    assert_eq!(game.listed("place t Wismar-Stralsund:"), ["1"]);
    assert_eq!(game.listed("place m Wismar-Stralsund:"), ["1", "2"]);
    assert_refused!(game, "displace t Wismar-Stralsund:3 pay 2t", Ship(_));
    assert_refused!(game.clone().after("lift Thorn-Krakau:1"), "put Wismar-Stralsund:2", Ship(_));
    assert_eq!(game.after("displace m Wismar-Stralsund:3 pay 2t").on(SEA), ". . 1m");
}

#[test]
fn se2_each_shape_has_its_own_nearest_ring() {
    let start = eastern().route(BLUE, "Luebeck-Wismar", "tm").stock(BLUE, 1, 1);
    let game = start.clone().route(GREEN, "Wismar-Waren", "ttt").route(GREEN, SEA, "t");
    let game = game.after("displace t Luebeck-Wismar:1 pay 1t");
    assert_eq!(game.listed_routes("put"), ["Havelberg-Waren", "Stralsund-Malmoe", "Waren-Stettin"]);
    assert_eq!(game.listed_routes("place m"), [SEA]);

    let game = start.crowded(GREEN, &["Wismar-Stralsund:2"]);
    assert_refused!(game, "displace t Luebeck-Wismar:1 pay 1t", NoRefuge);
    assert_eq!(
        game.after("displace t Luebeck-Wismar:2 pay 2t").listed(""),
        ["put Wismar-Stralsund:2"]
    );
}

#[test]
fn se3_a_put_must_leave_room_for_the_pieces_still_lifted() {
    let mut game = eastern().route(RED, SEA, "tm").crowded(GREEN, &["Wismar-Stralsund:3"]);
    game.play("lift Wismar-Stralsund:2, lift Wismar-Stralsund:1");
    assert_eq!(game.listed("put Wismar-Stralsund:"), ["2", "3"]);
    assert_refused!(game, "put Wismar-Stralsund:1", Strands(_));
}

#[test]
fn se3_that_holds_for_several_pieces_together() {
    let game =
        eastern().upgraded(RED, Book, 1).route(RED, SEA, "tm").route(RED, "Thorn-Krakau", "t");
    let lifts = "lift Wismar-Stralsund:2, lift Wismar-Stralsund:1, lift Thorn-Krakau:1";
    assert_eq!(game.crowded(GREEN, &[]).after(lifts).listed(""), ["put Wismar-Stralsund:2"]);
}

#[test]
fn se4_a_permanent_marker_is_used_or_lost_and_never_taken() {
    let mut game = eastern().route(RED, SEA, "tmm").route(BLUE, "Thorn-Krakau", "t").after(CLAIM);
    assert_eq!(game.listed(""), ["done", "lift Thorn-Krakau:1"]);
    game.play("done");
    assert_eq!((game.phase(), game.score(RED).markers, game.bag_size()), (Phase::Turn, 0, 12));
    assert_refused!(
        game.clone().drawn().after("end"),
        "marker Wismar-Stralsund",
        TakesNoMarkers(_)
    );
}

#[test]
fn se5_the_effect_comes_before_the_end_and_is_skipped_if_impossible() {
    let game = eastern().route(RED, SEA, "tmm").present(BLUE, "Wismar").points(BLUE, 19);
    assert_eq!(game.clone().after(CLAIM).phase(), Phase::Over);
    let game = game.route(BLUE, "Thorn-Krakau", "t").after(CLAIM).after("lift Thorn-Krakau:1");
    assert_eq!(game.after("put Thorn-Krakau:2").ending(), [Ending::Points]);
}

#[test]
fn se6_move_any_2_moves_one_or_two_pieces_of_anyone() {
    let game = eastern().route(RED, SEA, "tmm").route(RED, "Thorn-Krakau", "t").route(
        BLUE,
        "Thorn-Krakau",
        ".tt",
    );
    let mut game = game.after(CLAIM).after("lift Thorn-Krakau:1, lift Thorn-Krakau:2");
    assert_refused!(game, "lift Thorn-Krakau:3", NoMoreLifts);
    game.play("put Thorn-Krakau:2, put Thorn-Krakau:1");
    assert_eq!((game.on("Thorn-Krakau"), game.actions_left()), ("2t 1t 2t".into(), 1));
}
