//! The actions on handles without a value.

use spawnpool::{Handle, InsertAtCause, LookupError};

use super::super::lives::{LAST_LIFE, forge};
use super::super::values::Value;
use super::Checked;
use super::actions::Place;

/// How far past the capacity `insert_at` is documented to reach.
const REACH: usize = 1 << 20;

/// Too far in any script, retired slots included.
const FAR_SLOT: usize = 2 * REACH;

impl<V: Value> Checked<V> {
    pub(super) fn handle_at(&self, place: Place) -> Handle<V> {
        let detached = &self.lives.detached;
        match place {
            Place::Target(target) => self.lives.pick(target),
            Place::Detached(position) => {
                detached.keys().nth(position % detached.len().max(1)).copied().unwrap_or_default()
            }
            Place::Future { slot, lives_ahead } => {
                let next = self.latest_in(slot).map_or(1, |latest| latest.generation() + 2);
                forge(slot, (next + 2 * (lives_ahead - 1)).min(LAST_LIFE))
            }
            Place::Null => Handle::null(),
            Place::TooFar => forge(FAR_SLOT, 1),
        }
    }

    fn latest_in(&self, slot: usize) -> Option<Handle<V>> {
        self.lives.history.iter().copied().rfind(|handle| handle.index() == slot)
    }

    pub(super) fn reattach(&mut self, handle: Handle<V>) {
        if let Some(life) = self.lives.detached.get(&handle) {
            self.arena.reattach(handle, V::new(life.id));
            self.lives.reattach(handle);
        }
    }

    fn refusal_of(&self, handle: Handle<V>) -> Option<InsertAtCause> {
        let (index, latest) = (handle.index(), self.latest_in(handle.index()));
        let is_past = latest.is_some_and(|latest| handle.generation() <= latest.generation());
        // The model cannot know which lives an empty slot has skipped, so the lookup must agree.
        let was_skipped = self.may_have_skipped_lives
            && latest.is_none_or(|latest| !self.lives.is_ongoing(latest))
            && self.arena.try_get(handle).err() == Some(LookupError::Released);
        match handle {
            _ if handle.is_null() => Some(InsertAtCause::Null),
            _ if self.lives.is_ongoing(handle) => None,
            _ if is_past || was_skipped => Some(InsertAtCause::Ended),
            _ if index >= spawnpool::MAX_SLOTS => {
                Some(InsertAtCause::Capacity(spawnpool::CapacityError::TooManySlots))
            }
            _ if index == FAR_SLOT => {
                Some(InsertAtCause::TooFar { index, capacity: self.arena.capacity() })
            }
            _ => None,
        }
    }

    pub(super) fn insert_at(&mut self, handle: Handle<V>) {
        let (refusal, occupant) = (self.refusal_of(handle), self.latest_in(handle.index()));
        let is_ongoing = self.lives.is_ongoing(handle);
        let Self { arena, lives, .. } = self;
        let (id, capacity) = (lives.next_id(), arena.capacity());
        let replaced = match arena.insert_at(handle, V::new(id)) {
            Ok(replaced) => replaced,
            Err(error) => {
                assert_eq!((Some(error.cause), error.value.id()), (refusal, V::shows(id)));
                return assert_eq!(arena.capacity(), capacity);
            }
        };
        assert_eq!((refusal, arena[handle].id()), (None, V::shows(id)));
        let old_id = occupant.and_then(|occupant| lives.id(occupant));
        assert_eq!(replaced.as_ref().map(V::id), old_id.map(V::shows));
        if is_ongoing {
            lives.reattach(handle);
            arena[handle].set(lives.live[&handle].id);
        } else {
            lives.end_each(occupant.as_slice());
            lives.begin(handle, 0);
        }
    }

    pub(super) fn check_detached(&self, probe: Handle<V>) {
        for &handle in self.lives.detached.keys().chain([&probe]) {
            let is_detached = self.lives.detached.contains_key(&handle);
            assert_eq!(self.arena.is_detached(handle), is_detached);
            assert_eq!(
                self.arena.try_get(handle).err() == Some(LookupError::Detached),
                is_detached
            );
        }
        let mut ended = self.lives.ended.iter();
        assert!(ended.all(|&(handle, _)| !self.arena.is_detached(handle)));
    }
}
