//! What holds in every game, on every board, with every edition and seat count.

use std::collections::BTreeSet;

use proptest::prelude::{any, ProptestConfig};
use proptest::test_runner::{RngSeed, TestRunner};

use crate::{ActionId, Board, Edition, Ending, Game, Phase, Record, Rng, Rules, State, Verb, Word};

/// Every mechanism on so few houses that it is often full.
pub const CRAMPED: &str = include_str!("../../tests/cramped.json");

/// The built-in combinations, all that the cramped board allows, and those that were corrected.
pub fn all_rules() -> Vec<Rules> {
    let board = Board::from_json(CRAMPED).unwrap();
    let choices = Edition::ALL.iter().flat_map(|&edition| (2..=5).map(move |n| (edition, n)));
    let cramped = choices.flat_map(|(edition, n)| Rules::new(edition, Some(board.clone()), n));
    let earlier = [Edition::Classic, Edition::ClassicFaq]
        .map(|edition| Rules::at_revision(1, edition, None, 2).unwrap());
    Rules::built_in().into_iter().chain(cramped).chain(earlier).collect()
}

/// The playout policy, which claims routes; but for `disorder` decisions in 8 a uniform choice,
/// which fills the board and empties stocks.
pub fn choose(game: &Game, disorder: usize, rng: &mut Rng) -> Option<ActionId> {
    let legal = game.legal();
    if rng.below(8) < disorder {
        return legal.nth(rng.below(legal.len()));
    }
    game.state().playout_action(game.rules(), &legal, rng)
}

/// Plays a game, and shows it to `inspect` before each decision and at its end.
pub fn play(rules: &Rules, seed: u64, disorder: usize, mut inspect: impl FnMut(&Game)) {
    let (mut game, mut rng) = (Game::new(rules.clone(), seed), Rng::new(seed));
    inspect(&game);
    while let Some(id) = choose(&game, disorder, &mut rng) {
        game.apply(id).unwrap();
        inspect(&game);
    }
    assert!(game.state().is_over(), "the seat to act has no action");
}

fn in_every_game(cases: u32, inspect: impl Fn(&Game)) {
    for (seed, rules) in (0..).zip(all_rules()) {
        let rng_seed = RngSeed::Fixed(seed);
        let config =
            ProptestConfig { cases, rng_seed, failure_persistence: None, ..Default::default() };
        let outcome =
            TestRunner::new(config).run(&(any::<u64>(), 0..=8usize), |(seed, disorder)| {
                play(&rules, seed, disorder, &inspect);
                Ok(())
            });
        let (edition, board, seats) = (rules.edition(), rules.board().id(), rules.seat_count());
        outcome.unwrap_or_else(|error| panic!("{edition} on {board}, {seats} seats: {error}"));
    }
}

#[test]
fn pieces_are_conserved_and_the_seat_to_act_has_an_action() {
    in_every_game(20, |game| assert_eq!(game.state().audit(game.rules()), Ok(())));
}

#[test]
fn an_action_is_accepted_exactly_when_it_is_listed() {
    in_every_game(3, |game| {
        let (rules, legal) = (game.rules(), game.legal());
        let ids = (0..=rules.board().actions().size() as u16).map(ActionId);
        let accepted: Vec<_> = ids.filter(|&id| game.state().check(rules, id).is_ok()).collect();
        assert_eq!(accepted, legal.iter().collect::<Vec<_>>());
        assert_eq!((legal.len(), legal.nth(accepted.len())), (accepted.len(), None));
        let mut mask = vec![0; rules.board().actions().size()];
        legal.mark(&mut mask);
        assert!((0..)
            .zip(mask)
            .filter(|set| set.1 == 1)
            .map(|set| ActionId(set.0))
            .eq(legal.iter()));
        let middle = accepted.len() / 2;
        assert_eq!(legal.nth(middle), accepted.get(middle).copied());
    });
}

#[test]
fn a_refusal_has_words_and_changes_nothing() {
    in_every_game(1, |game| {
        let mut rng = Rng::new(game.decisions() as u64);
        let size = game.rules().board().actions().size();
        let ids = std::iter::repeat_with(|| ActionId(rng.below(size) as u16)).take(8);
        for id in ids.filter(|&id| !game.legal().contains(id)) {
            let mut copy = game.clone();
            let message = copy.apply(id).unwrap_err().to_string();
            assert!(message.contains(game.rules().board().action_text(id).unwrap()), "{message}");
            assert_eq!((copy.state(), copy.decisions()), (game.state(), game.decisions()));
        }
    });
}

#[test]
fn a_record_replays_also_after_resampling() {
    in_every_game(3, |game| {
        if game.state().is_over() || game.decisions() % 300 == 150 {
            let mut game = game.clone();
            game.resample(1);
            let replayed =
                Record::from_json(&game.record_json().unwrap()).unwrap().replay().unwrap();
            assert_eq!((replayed.state(), replayed.history()), (game.state(), game.history()));
            let restored = Game::from_bytes(&game.to_bytes()).unwrap();
            assert_eq!(restored.state(), game.state());
            for copy in [replayed, restored] {
                assert_eq!(copy.record_json(), game.record_json());
            }
        }
    });
}

#[test]
fn a_state_from_the_wire_is_the_same_position() {
    in_every_game(4, |game| {
        let (rules, mut state) = (game.rules(), *game.state());
        let rebuilt = State::from_wire(rules, &state.to_wire(rules), &mut Rng::new(3)).unwrap();
        assert!(rebuilt.legal(rules).iter().eq(game.legal().iter()));
        state.resample(&mut Rng::new(3));
        assert_eq!(
            (rebuilt.public(), rebuilt.hidden_order()),
            (state.public(), state.hidden_order())
        );
    });
}

#[test]
fn a_request_has_the_bytes_that_prost_would_write() {
    use crate::messages::{referee_message::Kind, Played, RefereeMessage, Request, State};
    use prost::Message;
    in_every_game(1, |game| {
        let request = Request {
            number: 300,
            state: State::decode(&game.state().to_wire(game.rules())[..]).ok(),
            played: vec![Played { seat: 1, action: 20_000 }],
            legal: game.legal().iter().map(|id| id.0.into()).collect(),
            time_left: 0.5,
            bank_left: 2.0,
        };
        let expected = RefereeMessage { kind: Some(Kind::Request(request)) }.encode_to_vec();
        assert_eq!(game.request_wire(300, &[(1, 20_000)], 0.5, 2.0), expected);
    });
}

#[test]
fn an_engine_of_revision_1_is_offered_only_actions_that_are_legal() {
    in_every_game(1, |game| {
        let shown = game.for_engine(1);
        assert!(shown.legal().iter().all(|id| game.legal().contains(id)));
        assert_eq!(shown.legal().is_empty(), game.legal().is_empty());
        assert_eq!(shown.state().audit(shown.rules()), Ok(()));
    });
}

#[test]
fn a_game_can_be_given_up_at_any_point() {
    in_every_game(1, |game| {
        let (mut game, seats) = (game.clone(), game.rules().seats());
        let scores = game.state().scores(game.rules());
        seats.skip(1).for_each(|seat| game.forfeit(seat));
        assert_eq!(game.state().audit(game.rules()), Ok(()));
        let outcome = game.outcome().unwrap();
        assert_eq!(outcome.scores, scores[..outcome.scores.len()]);
        assert!(outcome.ranks[0] == 1 && outcome.ranks[1..].iter().all(|&rank| rank == 2));
    });
}

/// The properties above mean little unless their games get everywhere.
#[test]
fn these_games_reach_every_phase_verb_and_ending() {
    let (mut phases, mut verbs, mut endings) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    let mut extras_from_the_board = 0;
    for (rules, disorder) in all_rules().iter().flat_map(|r| (0..=8).map(move |n| (r, n))) {
        play(rules, disorder as u64, disorder, |game| {
            let state = game.state();
            phases.insert(state.phase());
            extras_from_the_board += usize::from(
                state.phase() == Phase::Displaced && !state.stage().lifted().is_empty(),
            );
            if state.is_over() {
                endings.extend(state.ending());
                let actions =
                    game.history().into_iter().flat_map(|id| rules.board().actions().get(id));
                verbs.extend(actions.map(|action| action.verb()));
            }
        });
    }
    assert_eq!((phases.len(), verbs.len()), (Phase::ALL.len(), Verb::ALL.len()));
    assert_eq!(Vec::from_iter(endings), Ending::ALL[..4]);
    assert!(extras_from_the_board > 0);
}
