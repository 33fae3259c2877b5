//! Games from a separate implementation replay decision by decision.

use std::fs;
use std::path::Path;

use hansa_core::Record;
use serde_json::{json, Value};

fn check(text: &str, name: &str) {
    let expect = &serde_json::from_str::<Value>(text).unwrap()["expect"];
    let record = Record::from_json(text).unwrap();
    let mut game = record.replay_to(0).unwrap();
    for (at, text) in record.actions().iter().enumerate() {
        let found = json!([game.state().to_act().map(|seat| seat.index()), game.legal().len()]);
        let expected = json!([expect["to_act"][at], expect["legal_counts"][at]]);
        assert_eq!(found, expected, "{name}: seat and legal count before action {at}, {text}");
        let board = record.rules().board();
        assert_eq!(board.action_text(board.action_id(text).unwrap()), Some(&**text));
        game.apply_text(text).unwrap_or_else(|error| panic!("{name}, action {at}: {error}"));
    }
    let result: Value = serde_json::from_str(&game.outcome().expect(name).to_json()).unwrap();
    for key in ["scores", "ranks", "ending"] {
        assert_eq!(result[key], expect[key], "{name}: {key}");
    }
}

#[test]
fn all_fourteen_replay_exactly() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/games");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let games: Vec<_> = paths.filter(|path| path.extension() == Some("json".as_ref())).collect();
    assert_eq!(games.len(), 14);
    for path in games {
        check(&fs::read_to_string(&path).unwrap(), &path.display().to_string());
    }
}
