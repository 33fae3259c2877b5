//! `HansaRules`: an edition, a board and a seat count, and the table of actions.

use std::ffi::c_char;

use hansa_core::{ActionId, Board, Edition, Rules};

use crate::boundary::{fill_text, given, handle, number, read_bytes, read_text, Fallible};
use crate::json;

#[no_mangle]
pub unsafe extern "C" fn hansa_rules_from_json(line: *const c_char) -> *mut Rules {
    handle(|| Ok(Rules::from_wire(&json::setup_of(read_text(line, "line")?)?)?))
}

#[no_mangle]
pub unsafe extern "C" fn hansa_rules_from_proto(setup: *const u8, length: usize) -> *mut Rules {
    handle(|| Ok(Rules::from_wire(read_bytes(setup, length, "setup")?)?))
}

#[no_mangle]
pub unsafe extern "C" fn hansa_rules_new(
    edition: *const c_char,
    board: *const c_char,
    seats: u32,
) -> *mut Rules {
    handle(|| {
        let edition = Edition::named(read_text(edition, "edition")?)?;
        let id = (!board.is_null()).then(|| read_text(board, "board")).transpose()?;
        Ok(Rules::new(edition, id.map(Board::built_in).transpose()?, seats as usize)?)
    })
}

#[no_mangle]
pub extern "C" fn hansa_rules_free(_rules: Option<Box<Rules>>) {}

#[no_mangle]
pub extern "C" fn hansa_action_count(rules: Option<&Rules>) -> i32 {
    number(|| Ok(given(rules, "rules")?.board().actions().size()))
}

#[no_mangle]
pub unsafe extern "C" fn hansa_action_text(
    rules: Option<&Rules>,
    action: u32,
    text: *mut c_char,
    capacity: usize,
) -> i32 {
    number(|| {
        let rules = given(rules, "rules")?;
        let words = rules.board().action_text(known_action(rules, action)?).unwrap_or_default();
        fill_text(text, capacity, words)
    })
}

#[no_mangle]
pub unsafe extern "C" fn hansa_action_id(rules: Option<&Rules>, text: *const c_char) -> i32 {
    number(|| Ok(given(rules, "rules")?.board().action_id(read_text(text, "text")?)?.index()))
}

pub fn known_action(rules: &Rules, action: u32) -> Fallible<ActionId> {
    let count = rules.board().actions().size();
    match u16::try_from(action) {
        Ok(id) if usize::from(id) < count => Ok(ActionId(id)),
        _ => Err(format!("there is no action {action}; this board's ids are below {count}").into()),
    }
}
