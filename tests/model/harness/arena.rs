use std::mem;

use spawnpool::{Arena, Handle};

use super::model::Model;
use super::reads::{assert_walks, check_reads, mask};
use super::script::{Op, Verb};
use super::values::{Value, ledger};
use super::{Subject, assert_holds, swap_for_copy, worn};

pub struct Checked<V> {
    arena: Arena<V>,
    spare: Arena<V>,
    model: Model<Handle<V>>,
}

impl<V: Value> Subject for Checked<V> {
    fn new(setup: u8) -> Self {
        Self {
            arena: Arena::with_capacity(usize::from(setup) % 2 * usize::from(setup)),
            spare: Arena::new(),
            model: Model::new(),
        }
    }

    fn step(&mut self, op: Op) {
        let Self { arena, spare, model } = self;
        match op.verb {
            Verb::Spawn => self.spawn(op),
            Verb::SpawnMany => {
                let before = arena.len();
                arena.insert_many(op.count(), |handle| make(model, handle));
                assert_eq!(arena.len(), before + op.count());
            }
            Verb::End => {
                let handle = model.pick_or_forge(op);
                assert_eq!(
                    arena.remove(handle).map(|value| value.id()),
                    model.end(handle).map(V::shows)
                );
            }
            Verb::EndMany => {
                let handles = model.pick_many(op);
                let removed = arena.remove_many(handles.iter().copied());
                assert_eq!(removed, model.end_where(|handle, _| handles.contains(&handle)));
            }
            Verb::Filter => self.filter(op),
            Verb::EndAll => self.end_all(op),
            Verb::Resize if op.how % 2 == 0 => {
                arena.reserve(op.count());
                assert!(arena.capacity() >= arena.len() + op.count());
            }
            Verb::Resize => {
                arena.shrink_to_fit();
                assert!(arena.capacity() <= arena.keys().last().map_or(0, |last| last.index() + 1));
            }
            Verb::Replace => {
                // Mapping a clone leaves the arena as it was if the conversion panics.
                *arena = arena.clone().map(|handle, value| {
                    let id = value.id();
                    assert_eq!(model.id(handle).map(V::shows), Some(id));
                    // Rust leaks a return value if a local's drop panics, so drop it first.
                    drop(value);
                    V::new(id)
                });
            }
            Verb::Special => {
                let old = model.pick_or_forge(op);
                let new = arena.invalidate(old);
                assert_eq!(new.is_some(), model.end(old).is_some());
                if let Some(new) = new {
                    assert!(new.index() == old.index() || old.generation() == i32::MAX as u32);
                    arena[new].set(model.begin(new, 0));
                }
            }
            Verb::Copy => swap_for_copy(arena, spare, op.how),
            Verb::Wear => *arena = worn(arena, op),
            Verb::Arm => unreachable!("the runner takes these out"),
        }
    }

    fn check(&mut self, op: Op) {
        check_reads!(self.arena, self.model, op);
        self.spare.check_invariants();
        assert_holds::<V>(self.arena.len() + self.spare.len());
    }

    fn recover(&mut self) {
        self.model.keep_only(&self.arena.keys().collect::<Vec<_>>());
    }

    fn outcome(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.arena, &self.model.history)).unwrap()
    }
}

/// The handle is recorded only once its value exists.
fn make<V: Value>(model: &mut Model<Handle<V>>, handle: Handle<V>) -> V {
    let value = V::new(model.next_id());
    model.begin(handle, 0);
    value
}

impl<V: Value> Checked<V> {
    fn spawn(&mut self, op: Op) {
        let Self { arena, model, .. } = self;
        let id = model.next_id();
        match op.how % 6 {
            0 => {
                let capacity = arena.capacity();
                match arena.try_insert(V::new(id)) {
                    Ok(handle) => drop(model.begin(handle, 0)),
                    Err(value) => {
                        assert_eq!((value.id(), arena.len()), (V::shows(id), arena.capacity()))
                    }
                }
                assert!(arena.capacity() <= capacity);
            }
            1 => {
                // Recorded first: the handle must stay unused even if making the value panics.
                let handle = arena.insert_with_key(|handle| V::new(model.begin(handle, 0)));
                assert_eq!(model.history.last(), Some(&handle));
            }
            2 => {
                let burnt = arena.try_insert_with_key(Err).unwrap_err();
                model.begin(burnt, 0);
                model.end(burnt);
            }
            _ => drop(model.begin(arena.insert(V::new(id)), 0)),
        }
    }

    fn filter(&mut self, op: Op) {
        let Self { arena, model, .. } = self;
        let mut unvisited = model.live.iter();
        let mut selects = |handle: Handle<V>, value: &mut V| {
            let (&due, life) = unvisited.next().unwrap();
            assert_eq!((handle, value.id()), (due, V::shows(life.id)));
            ledger::user_code();
            op.selects(handle.index())
        };
        let mut end = usize::MAX;
        match op.how % 4 {
            0 => {
                end = usize::from(op.how);
                let selected =
                    model.live.keys().filter(|h| h.index() < end && op.selects(h.index()));
                assert_eq!(arena.remove_masked(&mask(op)[3..]), selected.count());
            }
            1 => {
                let taken: Vec<_> = arena
                    .extract_if(&mut selects)
                    .take(op.count())
                    .map(|(handle, _)| handle)
                    .collect();
                if taken.len() == op.count() {
                    end = taken.last().map_or(0, |last| last.index() + 1);
                }
            }
            _ => {
                arena.retain(|handle, value| !selects(handle, value));
                assert_eq!(unvisited.len(), 0);
            }
        }
        model.end_where(|handle, _| handle.index() < end && op.selects(handle.index()));
    }

    fn end_all(&mut self, op: Op) {
        let Self { arena, model, .. } = self;
        let entries: Vec<_> =
            model.live.iter().map(|(&handle, life)| (handle, V::shows(life.id))).collect();
        let ids = |(handle, value): (Handle<V>, V)| (handle, value.id());
        match op.how % 5 {
            0 => assert_walks(arena.drain().map(ids), &entries, op.n),
            1 => {
                let mut drain = arena.drain();
                let taken = [drain.next().map(ids), drain.next_back().map(ids)];
                mem::forget(drain);
                return taken
                    .into_iter()
                    .flatten()
                    .for_each(|(handle, _)| assert!(model.end(handle).is_some()));
            }
            2 => {
                assert_walks(arena.clone().into_iter().map(ids), &entries, op.n);
                assert_eq!(arena.drain().next().map(ids), entries.first().copied());
            }
            _ => arena.clear(),
        }
        model.end_where(|_, _| true);
    }
}
