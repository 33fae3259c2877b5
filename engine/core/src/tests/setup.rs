use std::collections::HashSet;

use super::position::*;
use crate::{Deal, Edition, Markers, Rng, Rules, Word};

fn counts(markers: &[Marker]) -> Vec<u8> {
    Marker::ALL.iter().map(|&kind| Markers::of(markers).unwrap().count(kind)).collect()
}

fn deals() -> impl Iterator<Item = Deal> {
    (0..100).map(|seed| Deal::shuffled(Edition::Classic, &mut Rng::new(seed)))
}

#[test]
fn s1_the_seat_count_chooses_the_board() {
    for (seats, board) in [(2, "hansa-3"), (3, "hansa-3"), (4, "hansa-5"), (5, "hansa-5")] {
        assert_eq!(Rules::new(Edition::Classic, None, seats).unwrap().board().id(), board);
    }
    assert!([0, 1, 6, 259].iter().all(|&n| Rules::new(Edition::Classic, None, n).is_err()));
}

#[test]
fn s2_each_seat_plays_with_26_traders_and_4_merchants() {
    let game = position(Edition::Classic, "hansa-5", 5);
    for held in game.rules.seats().map(|seat| game.seat(seat)) {
        assert_eq!(held.supply + held.stock + held.on_desk(), Pieces::new(26, 4));
    }
}

#[test]
fn s3_the_desk_starts_on_its_first_steps_with_the_others_covered() {
    let game = classic();
    let values = [Keys, Actions, Book, Bags].map(|ability| game.seat(RED).value(ability));
    assert_eq!((values, game.seat(RED).privilege()), ([1, 2, 2, 3], Privilege::White));
    assert_eq!(game.seat(RED).on_desk(), Pieces::new(15, 3));
    assert_eq!(Keys.steps(), [1, 2, 2, 3, 4]);
    assert_eq!(Actions.steps(), [2, 3, 3, 4, 4, 5]);
    assert_eq!(Book.steps(), [2, 3, 4, 5]);
}

#[test]
fn s4_later_seats_start_with_more_traders_in_supply() {
    let game = position(Edition::Classic, "hansa-5", 5);
    let pieces: Vec<_> = game.rules.seats().map(|seat| game.pieces(seat)).collect();
    assert_eq!(pieces, ["5t1m / 6t", "6t1m / 5t", "7t1m / 4t", "8t1m / 3t", "9t1m / 2t"]);
    assert_eq!((game.all_points(), game.occupied().len()), (vec![0; 5], 0));
}

#[test]
fn s5_there_are_16_markers() {
    for deal in deals() {
        assert_eq!(counts(&[deal.taverns(), deal.bag()].concat()), [5, 2, 2, 2, 3, 2, 0]);
    }
}

#[test]
fn s6_the_start_markers_lie_on_the_taverns_in_any_order() {
    let game = classic();
    let taverns = ["Osnabrueck-Bremen", "Lueneburg-Perleberg", "Hildesheim-Goslar"];
    assert_eq!(taverns.map(|route| game.marker_on(route).unwrap()), [ExtraOffice, Swap, Remove3]);
    assert_eq!(deals().map(|deal| deal.taverns).collect::<HashSet<_>>().len(), 6);
}

#[test]
fn s7_the_other_13_are_shuffled_into_the_bag() {
    assert!(deals().all(|deal| counts(deal.bag()) == [4, 1, 2, 2, 3, 1, 0]));
    assert_eq!(deals().map(|deal| deal.bag).collect::<HashSet<_>>().len(), 100);
}

#[test]
fn s8_nothing_public_depends_on_the_bag_or_a_plate() {
    let [one, other] = [[Upgrade, Swap, Actions3], [Actions3, Upgrade, Swap]]
        .map(|bag| classic().bag(&bag).drawn());
    assert_eq!((one.plate_size(RED), one.bag_size(), one.shown_marker()), (1, 2, None));
    assert_eq!(one.to_wire(&one.rules), other.to_wire(&other.rules));
    assert_eq!(one.position_hash(), other.position_hash());
    let resampled = [one.state, other.state].map(|mut state| {
        state.resample(&mut Rng::new(5));
        state
    });
    assert_eq!(resampled[0], resampled[1]);
}
