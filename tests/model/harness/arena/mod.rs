//! An arena beside its model.

mod actions;
mod detached;
mod mirror;

use std::collections::BTreeSet;
use std::mem;

use actions::Action;
use mirror::Mirror;
use spawnpool::{Arena, Handle, UpdateError};

use super::dice::{Dice, Selection};
use super::ledger;
use super::lives::{LAST_LIFE, Lives};
use super::reads::{assert_walks, check_reads};
use super::runner::{Batching, Calls, Subject};
use super::script::Verb;
use super::values::{Value, assert_holds};

pub struct Checked<V> {
    arena: Arena<V>,
    spare: Arena<V>,
    spare_lives: BTreeSet<Handle<V>>,
    mirror: Mirror<V>,
    lives: Lives<Handle<V>>,
    calls: Calls,
    /// A shrink, wear or a panic may use up lives that no handle was seen for.
    may_have_skipped_lives: bool,
}

impl<V: Value> Subject for Checked<V> {
    type Action = Action;

    fn new(mut settings: Dice) -> Self {
        Self {
            arena: Arena::with_capacity(if settings.one_in(2) { 0 } else { settings.count() }),
            spare: Arena::new(),
            spare_lives: BTreeSet::new(),
            mirror: Mirror::new(),
            lives: Lives::new(),
            calls: Calls::Batched,
            may_have_skipped_lives: false,
        }
    }

    fn action(verb: Verb, dice: &mut Dice) -> Action {
        Action::new(verb, dice)
    }

    fn step(&mut self, action: Action) {
        let Self { arena, spare, mirror, lives, .. } = self;
        lives.ended.clear();
        let occupied = lives.live.len() + lives.detached.len();
        match action {
            Action::Insert => drop(lives.begin(arena.insert(V::new(lives.next_id())), 0)),
            Action::TryInsert => {
                let (id, capacity) = (lives.next_id(), arena.capacity());
                match arena.try_insert(V::new(id)) {
                    Ok(handle) => drop(lives.begin(handle, 0)),
                    Err(value) => {
                        assert_eq!((value.id(), occupied), (V::shows(id), arena.capacity()))
                    }
                }
                assert!(arena.capacity() <= capacity);
            }
            Action::InsertWithKey => {
                // Recorded first: the handle must stay unused even if making the value panics.
                let handle = arena.insert_with_key(|handle| V::new(lives.begin(handle, 0)));
                assert_eq!(lives.history.last(), Some(&handle));
            }
            Action::FailToInsert => lives.forbid(arena.try_insert_with_key(Err).unwrap_err()),
            Action::InsertMany(count) => self.insert_many(count),
            Action::Extend(count) => self.extend(count),
            Action::Remove(place) => self.remove(self.handle_at(place)),
            Action::RemoveMany(targets) => {
                let handles = lives.pick_many(targets);
                match self.calls {
                    Calls::Single => handles.into_iter().for_each(|handle| self.remove(handle)),
                    Calls::Batched => {
                        assert_eq!(arena.remove_many(handles.clone()), lives.end_each(&handles))
                    }
                }
            }
            Action::Reject(selection) => self.reject(selection),
            Action::RemoveMasked(mask) => assert_eq!(
                arena.remove_masked(&mask.bits()[..]),
                lives.end_where(|handle| mask.has(handle.index()))
            ),
            Action::ExtractIf { selection, at_most } => {
                let entries = lives.entries::<V>();
                let extracted = arena.extract_if(selector(entries.iter(), selection));
                let taken: Vec<_> = extracted.take(at_most).map(|(handle, _)| handle).collect();
                let selected = lives.live_where(|handle| selection.has(handle.index()));
                assert_eq!(taken, selected[..at_most.min(selected.len())]);
                lives.end_each(&taken);
            }
            Action::Clear => {
                arena.clear();
                self.all_ended();
            }
            Action::Drain(dice) => {
                assert_walks(arena.drain().map(with_id), &lives.entries::<V>(), dice);
                self.all_ended();
            }
            Action::ForgetDrain => {
                let mut drain = arena.drain();
                let taken = [drain.next().map(with_id), drain.next_back().map(with_id)];
                mem::forget(drain);
                for (handle, id) in taken.into_iter().flatten() {
                    assert_eq!(lives.end(handle).map(V::shows), Some(id));
                }
                // It is not promised whether a forgotten drain ends the detached lives.
                lives.end_detached_where(|&handle| !arena.is_detached(handle));
            }
            Action::IntoIterThenDropDrain(dice) => {
                let entries = lives.entries::<V>();
                assert_walks(arena.clone().into_iter().map(with_id), &entries, dice);
                let mut rest = arena.clone().into_iter();
                drop((rest.next(), rest.next_back()));
                let middle = entries.get(1..entries.len().saturating_sub(1)).unwrap_or_default();
                assert_walks(rest.clone().map(with_id), middle, dice);
                assert_walks(rest.map(with_id), middle, dice);
                assert_eq!(arena.drain().next().map(with_id), entries.first().copied());
                self.all_ended();
            }
            Action::Reserve(count) => {
                arena.reserve(count);
                assert!(arena.capacity() >= occupied + count);
            }
            Action::Shrink => {
                arena.shrink_to_fit();
                let ongoing = lives.live.keys().chain(lives.detached.keys());
                assert!(arena.capacity() <= ongoing.map(|h| h.index() + 1).max().unwrap_or(0));
                self.may_have_skipped_lives = true;
            }
            Action::Map => {
                // Mapping a clone leaves the arena as it was if the conversion panics.
                *arena = arena.clone().map(|handle, value| {
                    let id = value.id();
                    assert_eq!(lives.id(handle).map(V::shows), Some(id));
                    // Rust leaks a return value if a local's drop panics, so drop it first.
                    drop(value);
                    V::new(id)
                });
            }
            Action::Invalidate(place) => {
                let old = self.handle_at(place);
                let new = self.arena.invalidate(old);
                self.invalidated(old, new);
            }
            Action::TryInvalidate(place) => {
                let old = self.handle_at(place);
                let cause = self.arena.try_get(old).err().map(UpdateError::Lookup);
                let new = self.arena.try_invalidate(old);
                assert_eq!(new.err(), cause);
                self.invalidated(old, new.ok());
            }
            Action::Detach(target) => {
                let handle = lives.pick(target);
                let value = arena.detach(handle);
                assert_eq!(value.as_ref().map(V::id), lives.detach(handle).map(V::shows));
            }
            Action::Reattach(place) => self.reattach(self.handle_at(place)),
            Action::ReserveKey => {
                let handle = arena.reserve_key();
                lives.begin(handle, 0);
                lives.detach(handle);
            }
            Action::InsertAt(place) => self.insert_at(self.handle_at(place)),
            Action::UpdateMirror { removes_ended } => mirror.update(lives, removes_ended),
            Action::ShrinkMirror => mirror.arena.shrink_to_fit(),
            Action::Copy(by) => {
                by.swap(arena, spare);
                self.spare_lives = ongoing(spare, lives);
            }
            Action::CopyMirror(by) => mirror.copy(by),
            Action::Wear(wear) => {
                let detached: BTreeSet<_> = lives.detached.keys().map(|h| h.index()).collect();
                *arena = wear.apply(arena, |slot| !detached.contains(&slot));
                self.may_have_skipped_lives = true;
            }
        }
    }

    fn check(&mut self, dice: &mut Dice) {
        check_reads!(self.arena, self.spare, self.lives, dice);
        self.check_detached(self.lives.pick(dice.target()));
        assert_holds::<V>(self.arena.len() + self.spare.len());
    }

    fn recover(&mut self) {
        let Self { arena, spare, lives, .. } = self;
        lives.keep_only(&arena.keys().collect::<Vec<_>>());
        lives.end_detached_where(|&handle| !arena.is_detached(handle));
        self.may_have_skipped_lives = true;
        // A half-done `clone_from` may leave the spare with its own lives or the source's.
        let may_hold = |handle| self.spare_lives.contains(handle) || lives.is_ongoing(*handle);
        assert!(ongoing(spare, lives).iter().all(may_hold), "a stale handle came back");
        self.spare_lives = ongoing(spare, lives);
    }

    fn outcome(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.arena, &self.mirror.arena, &self.lives.history)).unwrap()
    }
}

impl<V: Value> Batching for Checked<V> {
    fn set_calls(&mut self, calls: Calls) {
        self.calls = calls;
    }

    fn issued(&self) -> Vec<(usize, u32)> {
        self.lives.issued()
    }
}

impl<V: Value> Checked<V> {
    fn insert_many(&mut self, count: usize) {
        let Self { arena, lives, .. } = self;
        let before = arena.len();
        match self.calls {
            Calls::Single => (0..count).for_each(|_| self.step(Action::Insert)),
            Calls::Batched => arena.insert_many(count, |handle| {
                // The handle is recorded only once its value exists.
                let value = V::new(lives.next_id());
                lives.begin(handle, 0);
                value
            }),
        }
        assert_eq!(self.arena.len(), before + count);
    }

    fn extend(&mut self, count: usize) {
        let Self { arena, lives, .. } = self;
        let values: Vec<_> = (0..count as u32).map(V::new).collect();
        match self.calls {
            Calls::Single => values.into_iter().for_each(|value| _ = arena.insert(value)),
            Calls::Batched => arena.extend(values),
        }
        let mut ids = Vec::new();
        for (handle, value) in arena.iter_mut() {
            if !lives.live.contains_key(&handle) {
                ids.push(value.id());
                value.set(lives.begin(handle, 0));
            }
        }
        ids.sort_unstable();
        assert!(ids.into_iter().eq((0..count as u32).map(V::shows)));
    }

    fn remove(&mut self, handle: Handle<V>) {
        let removed = self.arena.remove(handle).map(|value| value.id());
        assert_eq!(removed, self.lives.end(handle).map(V::shows));
    }

    fn reject(&mut self, selection: Selection) {
        let rejected = self.lives.live_where(|handle| selection.has(handle.index()));
        if self.calls == Calls::Single {
            return rejected.into_iter().for_each(|handle| self.remove(handle));
        }
        let entries = self.lives.entries::<V>();
        let mut unvisited = entries.iter();
        self.arena.retain(|handle, value| !selector(&mut unvisited, selection)(handle, value));
        assert_eq!(unvisited.len(), 0);
        self.lives.end_each(&rejected);
    }

    fn all_ended(&mut self) {
        self.lives.end_where(|_| true);
        self.lives.end_detached_where(|_| true);
    }

    fn invalidated(&mut self, old: Handle<V>, new: Option<Handle<V>>) {
        assert_eq!(new.map(|new| self.arena[new].id()), self.lives.id(old).map(V::shows));
        if let Some(new) = new {
            assert!(new.index() == old.index() || old.generation() == LAST_LIFE);
            self.lives.end(old);
            self.arena[new].set(self.lives.begin(new, 0));
        }
    }
}

fn with_id<V: Value>((handle, value): (Handle<V>, V)) -> (Handle<V>, u32) {
    (handle, value.id())
}

/// A predicate that checks that it is shown the `unvisited` entries, in order.
fn selector<'a, V: Value>(
    mut unvisited: impl Iterator<Item = &'a (Handle<V>, u32)>,
    selection: Selection,
) -> impl FnMut(Handle<V>, &mut V) -> bool {
    move |handle, value| {
        assert_eq!(Some(&(handle, value.id())), unvisited.next());
        ledger::user_code();
        selection.has(handle.index())
    }
}

/// The handles that are live or detached in `arena`, of all that were ever issued.
fn ongoing<V>(arena: &Arena<V>, lives: &Lives<Handle<V>>) -> BTreeSet<Handle<V>> {
    let detached = lives.history.iter().copied().filter(|&handle| arena.is_detached(handle));
    arena.keys().chain(detached).collect()
}
