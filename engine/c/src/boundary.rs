//! What crosses between C and Rust: failures, handles, texts and buffers.

use std::cell::RefCell;
use std::ffi::{c_char, CStr, CString};
use std::panic::{catch_unwind, AssertUnwindSafe};
use std::{ptr, slice};

pub type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

#[no_mangle]
pub extern "C" fn hansa_last_error() -> *const c_char {
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs a call's body. An error or a panic becomes `None` and the thread's last error.
fn guard<T>(body: impl FnOnce() -> Fallible<T>) -> Option<T> {
    let reason = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(value)) => return Some(value),
        Ok(Err(error)) => error.to_string().replace('\0', "\\0"),
        Err(_) => "the engine failed; please report this with the position".to_owned(),
    };
    // A thread that is ending has nowhere to keep it.
    let _ = LAST_ERROR.try_with(|error| error.replace(CString::new(reason).unwrap_or_default()));
    None
}

/// A call that gives a count or an index, or -1.
pub fn number(body: impl FnOnce() -> Fallible<usize>) -> i32 {
    guard(|| Ok(body()?.try_into()?)).unwrap_or(-1)
}

/// A call that gives a new handle, or null.
pub fn handle<T>(body: impl FnOnce() -> Fallible<T>) -> *mut T {
    guard(body).map_or(ptr::null_mut(), |value| Box::into_raw(Box::new(value)))
}

pub fn given<T>(argument: Option<T>, name: &str) -> Fallible<T> {
    argument.ok_or_else(|| format!("`{name}` is NULL").into())
}

pub unsafe fn read_text<'a>(text: *const c_char, name: &str) -> Fallible<&'a str> {
    given(text.as_ref(), name)?;
    CStr::from_ptr(text).to_str().map_err(|_| format!("`{name}` is not UTF-8").into())
}

pub unsafe fn read_bytes<'a>(bytes: *const u8, length: usize, name: &str) -> Fallible<&'a [u8]> {
    given(bytes.as_ref(), name)?;
    isize::try_from(length).map_err(|_| format!("the length of `{name}` is negative"))?;
    Ok(slice::from_raw_parts(bytes, length))
}

/// Writes as many items as fit, and counts them all.
pub unsafe fn fill<T>(
    buffer: *mut T,
    capacity: usize,
    items: impl IntoIterator<Item = T>,
) -> Fallible<usize> {
    if buffer.is_null() && capacity > 0 {
        return Err("the buffer is NULL, but its capacity is not 0".into());
    }
    Ok(items.into_iter().fold(0, |count, item| {
        if count < capacity {
            buffer.add(count).write(item);
        }
        count + 1
    }))
}

/// Writes a text as `snprintf` does.
pub unsafe fn fill_text(buffer: *mut c_char, capacity: usize, text: &str) -> Fallible<usize> {
    let fitting = text.bytes().take(capacity.saturating_sub(1));
    fill(buffer.cast(), capacity, fitting.chain([0]))?;
    Ok(text.len())
}
