//! The long lists of small numbers in a request, as the bytes that prost would write.
//!
//! prost measures each number once for every message around it, and then writes it byte by byte.
//! In a tournament of quick bots, that would be a fifth of the referee's time.

use std::mem::take;

use prost::encoding::{encode_key, encode_varint, WireType};
use prost::Message;

use crate::messages::State;
use crate::Legal;

/// Protobuf merges concatenated messages, so the fields are written in parts, in their order.
pub(super) fn state(mut state: State) -> Vec<u8> {
    let (zigzag, plain) = (|seat: i32| (seat << 1) ^ (seat >> 31), |word: i32| word);
    let mut out = Vec::with_capacity(1024);
    let first = State {
        phase: take(&mut state.phase),
        to_act: take(&mut state.to_act),
        turn_seat: take(&mut state.turn_seat),
        round: take(&mut state.round),
        actions_left: take(&mut state.actions_left),
        seats: take(&mut state.seats),
        ..Default::default()
    };
    first.encode_raw(&mut out);
    push_small(7, take(&mut state.house_owners), zigzag, &mut out);
    push_small(8, take(&mut state.house_shapes), plain, &mut out);
    push_small(9, take(&mut state.office_owners), zigzag, &mut out);
    push_small(10, take(&mut state.office_shapes), plain, &mut out);
    let extra_offices = take(&mut state.extra_offices);
    let green_offices = take(&mut state.green_offices);
    State { extra_offices, green_offices, ..Default::default() }.encode_raw(&mut out);
    push_small(13, take(&mut state.city_controllers), zigzag, &mut out);
    push_small(14, take(&mut state.route_markers), plain, &mut out);
    state.encode_raw(&mut out);
    out
}

pub(super) fn ids(legal: &Legal) -> Vec<u8> {
    let mut out = Vec::with_capacity(2 * legal.len());
    legal.iter().for_each(|id| {
        let mut rest = id.0;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    });
    out
}

/// Appends a message or a packed list, unless it is empty.
pub(super) fn push_field(field: u32, bytes: &[u8], out: &mut Vec<u8>) {
    push_key(field, bytes.len(), out);
    out.extend_from_slice(bytes);
}

/// The same for a list of seats or words, each of which is `encoded` as one byte.
fn push_small(field: u32, numbers: Vec<i32>, encoded: impl Fn(i32) -> i32, out: &mut Vec<u8>) {
    push_key(field, numbers.len(), out);
    out.extend(numbers.into_iter().map(|number| encoded(number) as u8));
}

fn push_key(field: u32, length: usize, out: &mut Vec<u8>) {
    if length > 0 {
        encode_key(field, WireType::LengthDelimited, out);
        encode_varint(length as u64, out);
    }
}
