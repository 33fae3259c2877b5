//! Reading JSON that a person wrote: every refusal names the place and the cause.

use std::ops::RangeInclusive;

use serde_json::Value;

use crate::words::{one_of, quoted, suggestion};
use crate::{Flaw, Word};

/// Parses `text`, which may start with a byte order mark.
pub(crate) fn parse(text: &str, max_bytes: usize) -> Result<Value, Flaw> {
    if text.len() > max_bytes {
        return Err(Flaw::new("", format!("it is larger than {} KiB", max_bytes / 1024)));
    }
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| Flaw::new("", format!("it is not valid JSON: {error}")))
}

/// A value and the path that leads to it. An absent key reads as null.
pub(crate) struct Node<'a> {
    pub value: &'a Value,
    place: String,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, place: String::new() }
    }

    pub fn flaw(&self, cause: impl Into<String>) -> Flaw {
        Flaw::new(&self.place, cause)
    }

    fn expected(&self, what: &str) -> Flaw {
        let found = match self.value {
            Value::Null => return self.flaw(format!("it is missing; give {what}")),
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "an object".to_owned(),
            Value::String(text) => quoted(text),
            other => other.to_string(),
        };
        self.flaw(format!("expected {what}, not {found}"))
    }

    /// Checks that this is an object, and gives its keys that are not among `known`.
    pub fn other_keys(&self, known: &[&str]) -> Result<Vec<&'a str>, Flaw> {
        let object = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        let is_known = |key: &str| known.iter().any(|name| name.eq_ignore_ascii_case(key));
        Ok(object.keys().map(String::as_str).filter(|key| !is_known(key)).collect())
    }

    /// Checks that this is an object with no key but the `known` ones.
    pub fn only_keys(&self, known: &[&str]) -> Result<(), Flaw> {
        self.other_keys(known)?.first().map_or(Ok(()), |key| Err(self.unknown_key(key, known)))
    }

    pub fn unknown_key(&self, key: &str, known: &[&str]) -> Flaw {
        let hint = suggestion(key, known.iter().copied());
        self.flaw(format!("unknown key {}; the keys are {}.{hint}", quoted(key), known.join(", ")))
    }

    pub fn get(&self, key: &str) -> Node<'a> {
        let in_any_case = || {
            let mut entries = self.value.as_object()?.iter();
            entries.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value)
        };
        let value = self.value.get(key).or_else(in_any_case).unwrap_or(&Value::Null);
        let dot = if self.place.is_empty() { "" } else { "." };
        Node { value, place: format!("{}{dot}{key}", self.place) }
    }

    /// Adds a name to the path, which a reader finds sooner than a position.
    pub fn named(&self, name: &str) -> Node<'a> {
        Node { value: self.value, place: format!("{} ({name})", self.place) }
    }

    /// Reads the value if there is one.
    pub fn optional<T>(
        &self,
        read: impl FnOnce(&Self) -> Result<T, Flaw>,
    ) -> Result<Option<T>, Flaw> {
        (!self.value.is_null()).then(|| read(self)).transpose()
    }

    /// The entries of a list. One that may be empty may also be absent.
    pub fn list(&self, sizes: RangeInclusive<usize>) -> Result<Vec<Node<'a>>, Flaw> {
        let items = match self.value {
            Value::Array(items) => &items[..],
            Value::Null if sizes.contains(&0) => &[],
            _ => return Err(self.expected("a list")),
        };
        if !sizes.contains(&items.len()) {
            let allowed = match sizes.into_inner() {
                (least, most) if least == most => format!("exactly {most}"),
                (0, most) => format!("at most {most}"),
                (least, most) => format!("{least} to {most}"),
            };
            return Err(self.flaw(format!("the list takes {allowed} and has {}", items.len())));
        }
        let entry = |(at, value)| Node { value, place: format!("{}[{at}]", self.place) };
        Ok(items.iter().enumerate().map(entry).collect())
    }

    /// Reads each entry of a list.
    pub fn each<T>(
        &self,
        sizes: RangeInclusive<usize>,
        read: impl FnMut(&Node<'a>) -> Result<T, Flaw>,
    ) -> Result<Vec<T>, Flaw> {
        self.list(sizes)?.iter().map(read).collect()
    }

    /// Reads each entry of a list in which none may come twice.
    pub fn distinct<T: PartialEq>(
        &self,
        sizes: RangeInclusive<usize>,
        mut read: impl FnMut(&Node<'a>) -> Result<T, Flaw>,
    ) -> Result<Vec<T>, Flaw> {
        let mut items = Vec::new();
        for node in self.list(sizes)? {
            let item = read(&node)?;
            if items.contains(&item) {
                return Err(node.flaw("it repeats an earlier entry of the list"));
            }
            items.push(item);
        }
        Ok(items)
    }

    pub fn text(&self) -> Result<&'a str, Flaw> {
        self.value.as_str().ok_or_else(|| self.expected("a text"))
    }

    /// A whole number. One that may be zero may also be absent.
    pub fn number<T>(&self, range: RangeInclusive<T>) -> Result<T, Flaw>
    where
        T: Copy + Into<u64> + TryFrom<u64> + PartialOrd,
    {
        let given = if self.value.is_null() { Some(0.0) } else { self.value.as_f64() };
        given
            .filter(|number| *number >= 0.0 && number.fract() == 0.0)
            .and_then(|number| T::try_from(number as u64).ok())
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                let (least, most) = ((*range.start()).into(), (*range.end()).into());
                self.expected(&format!("a whole number from {least} to {most}"))
            })
    }

    /// False if absent.
    pub fn flag(&self) -> Result<bool, Flaw> {
        match self.value {
            Value::Null => Ok(false),
            Value::Bool(flag) => Ok(*flag),
            _ => Err(self.expected("true or false")),
        }
    }

    pub fn word<W: Word>(&self) -> Result<W, Flaw> {
        let word = self.value.as_str().and_then(W::from_name);
        word.ok_or_else(|| self.expected(&one_of(W::ALL.iter().map(|word| word.name()))))
    }
}
