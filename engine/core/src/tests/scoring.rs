use super::position::*;

#[test]
fn f1_points_from_play_are_not_capped() {
    assert_eq!(classic().points(RED, 29).score(RED).total(), 29);
}

#[test]
fn f2_each_complete_ability_but_keys_scores_4() {
    let mut game = classic().upgraded(RED, Keys, 4).upgraded(RED, Actions, 4);
    assert_eq!(game.score(RED).abilities, 0);
    for (ability, last, points) in
        [(Actions, 5, 4), (Ability::Privilege, 3, 8), (Book, 3, 12), (Bags, 3, 16)]
    {
        game = game.upgraded(RED, ability, last);
        assert_eq!(game.score(RED).abilities, points);
    }
}

#[test]
fn f3_markers_score_by_count_but_not_from_the_plate() {
    for (count, points) in [0, 1, 3, 3, 6, 6, 10, 10, 15, 15, 21, 21].into_iter().enumerate() {
        assert_eq!(classic().drawn().holding(RED, &vec![Swap; count]).score(RED).markers, points);
    }
}

#[test]
fn f4_prestige_spaces_score_7_8_9_and_11() {
    let mut game = classic();
    game.state.table = [Some(RED), Some(BLUE), Some(GREEN), Some(RED)];
    assert_eq!([RED, BLUE, GREEN].map(|seat| game.score(seat).table), [7 + 11, 8, 9]);
}

#[test]
fn f5_each_controlled_city_scores_2() {
    let game = classic().present(RED, "Stade Halle Minden").present(BLUE, "Minden");
    assert_eq!([RED, BLUE, GREEN].map(|seat| game.score(seat).cities), [4, 2, 0]);
}

#[test]
fn f6_keys_multiply_the_network_with_the_most_offices() {
    let game = classic().upgraded(RED, Keys, 3).present(RED, "Stade Hamburg Luebeck Lueneburg");
    assert_eq!((game.score(RED).network, game.score(BLUE).network), (3 * 4, 0));
    let game = game.present(RED, "Arnheim Arnheim Arnheim Arnheim").present(BLUE, "Kampen");
    assert_eq!(game.extra_office("Kampen", RED).score(RED).network, 3 * 5);
}

#[test]
fn f7_ties_go_to_fewer_upgrades_of_actions_then_to_the_network() {
    let level = || classic().points(RED, 3).points(BLUE, 3);
    assert_eq!(level().ranks(), [1, 1, 3]);
    // Both show 3 actions, but red took two steps to get there.
    assert_eq!(level().upgraded(RED, Actions, 2).upgraded(BLUE, Actions, 1).ranks(), [2, 1, 3]);
    assert_eq!(level().present(GREEN, "Stade").ranks(), [2, 2, 1]);
    assert_eq!(level().present(GREEN, "Stade").upgraded(GREEN, Actions, 1).ranks(), [1, 1, 3]);
}
