//! A short list that is `Copy`.

use std::ops::{Deref, DerefMut};

/// Up to `N` items. Unused slots hold the default, so that equal lists compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Few<T, const N: usize> {
    len: u8,
    items: [T; N],
}

impl<T: Copy + Default, const N: usize> Default for Few<T, N> {
    fn default() -> Self {
        Self { len: 0, items: [T::default(); N] }
    }
}

impl<T: Copy + Default, const N: usize> Few<T, N> {
    /// `None` if the items do not fit.
    pub fn of(items: &[T]) -> Option<Self> {
        let mut few = Self::default();
        few.items.get_mut(..items.len())?.copy_from_slice(items);
        few.len = items.len() as u8;
        Some(few)
    }

    /// The rules bound every list, so there is always room.
    pub fn push(&mut self, item: T) {
        self.items[usize::from(self.len)] = item;
        self.len += 1;
    }

    /// Keeps the list ordered by `key`, and equal keys in order of arrival.
    pub fn insert_by<K: Ord>(&mut self, item: T, key: impl Fn(&T) -> K) {
        let at = self.partition_point(|other| key(other) <= key(&item));
        self.push(item);
        self[at..].rotate_right(1);
    }

    pub fn remove(&mut self, at: usize) -> T {
        let item = self[at];
        self.len -= 1;
        for to in at..usize::from(self.len) {
            self.items[to] = self.items[to + 1];
        }
        self.items[usize::from(self.len)] = T::default();
        item
    }
}

impl<T, const N: usize> Deref for Few<T, N> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..usize::from(self.len)]
    }
}

impl<T, const N: usize> DerefMut for Few<T, N> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..usize::from(self.len)]
    }
}
