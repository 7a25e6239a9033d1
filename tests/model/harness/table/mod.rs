//! A side table beside slotmap's.

mod actions;
mod oracle;
mod owners;

use actions::{Action, EntryUse, Join, Owner};
use oracle::{Oracle, key};
use owners::Owners;
use spawnpool::secondary::Entry;
use spawnpool::{Handle, SecondaryMap};

use super::dice::Dice;
use super::ledger;
use super::reads::{assert_walks, check_shared_reads};
use super::runner::Subject;
use super::script::Verb;
use super::values::{Value, assert_holds};

pub struct Checked<V> {
    table: SecondaryMap<Handle<()>, V>,
    spare: SecondaryMap<Handle<()>, V>,
    oracle: Oracle,
    owners: Owners,
    /// The entries that this action tries to add, any of which may be there after a panic.
    offered: Vec<(Handle<()>, u32)>,
    last_id: u32,
}

impl<V: Value> Subject for Checked<V> {
    type Action = Action;

    fn new(mut settings: Dice) -> Self {
        let capacity = if settings.one_in(2) { 0 } else { settings.count() };
        Self {
            table: SecondaryMap::with_capacity(capacity),
            spare: SecondaryMap::new(),
            oracle: Oracle::default(),
            owners: Owners::new(1 + settings.count()),
            offered: Vec::new(),
            last_id: 0,
        }
    }

    fn action(verb: Verb, dice: &mut Dice) -> Action {
        Action::new(verb, dice)
    }

    fn step(&mut self, action: Action) {
        self.offered.clear();
        let entries = self.entries();
        let with_id = |(handle, value): (Handle<()>, V)| (handle, value.id());
        let Self { table, spare, oracle, owners, .. } = self;
        match action {
            Action::Insert(target) => {
                let handle = owners.in_arena.pick(target);
                let id = self.offer(handle);
                let old = self.table.insert(handle, V::new(id)).map(|old| old.id());
                assert_eq!(old, self.oracle.0.insert(key(handle), id).map(V::shows));
            }
            Action::Entry(target, using) => {
                let handle = owners.in_pool.pick(target);
                self.use_entry(handle, using);
            }
            Action::Extend(targets) => {
                for handle in owners.in_arena.pick_many(targets) {
                    self.offer(handle);
                }
                self.table.extend(self.offered.iter().map(|&(handle, id)| (handle, V::new(id))));
                self.oracle.0.extend(self.offered.iter().map(|&(handle, id)| (key(handle), id)));
            }
            Action::Recollect => *table = table.clone().into_iter().rev().collect(),
            Action::Remove(target) => {
                let handle = owners.in_arena.pick(target);
                let removed = table.remove(handle).map(|value| value.id());
                assert_eq!(removed, oracle.0.remove(key(handle)).map(V::shows));
            }
            Action::Reject(selection) => {
                let mut unvisited = entries.into_iter();
                table.retain(|handle, value| {
                    assert_eq!(Some((handle, value.id())), unvisited.next());
                    ledger::user_code();
                    !selection.has(handle.index())
                });
                assert_eq!(unvisited.len(), 0);
                oracle.retain(|handle: Handle<()>| !selection.has(handle.index()));
            }
            Action::Clear => {
                let capacity = table.capacity();
                table.clear();
                assert_eq!(table.capacity(), capacity);
                oracle.0.clear();
            }
            Action::Drain(dice) => {
                assert_walks(table.drain().map(with_id), &entries, dice);
                oracle.0.clear();
            }
            Action::DropDrain => {
                assert_eq!(table.drain().next().map(with_id), entries.first().copied());
                oracle.0.clear();
            }
            Action::SetCapacity(capacity) => {
                let least = capacity.max(table.capacity());
                table.set_capacity(capacity);
                assert!(table.capacity() >= least);
            }
            Action::TurnOver { ending, starting, detaching } => {
                owners.turn_over(ending, starting, detaching)
            }
            Action::EmptyOwners => owners.empty(),
            Action::Join(owner, mutable) => self.join(owner, mutable),
            Action::Prune(owner) => {
                let (pruned, lives) = match owner {
                    Owner::Arena => (owners.arena.prune(table), &owners.in_arena),
                    Owner::Pool => (owners.pool.prune(table), &owners.in_pool),
                };
                assert_eq!(pruned, oracle.retain(|handle| lives.is_ongoing(handle)));
            }
            Action::Copy(by) => by.swap(table, spare),
        }
    }

    fn check(&mut self, dice: &mut Dice) {
        let (entries, lives) = (self.entries(), &self.owners.in_arena);
        let shown = |handle| self.oracle.get(handle).map(V::shows);
        let probes = [lives.pick(dice.target()), lives.pick(dice.target())];
        check_shared_reads!(self.table, self.spare, entries, shown, probes, lives.history, dice);
        assert!(entries.last().is_none_or(|(last, _)| last.index() < self.table.capacity()));
        assert_holds::<V>(self.table.len() + self.spare.len());
    }

    fn recover(&mut self) {
        let mut possible = self.entries();
        possible.extend(self.offered.iter().map(|&(handle, id)| (handle, V::shows(id))));
        possible.sort_unstable();
        self.oracle.0.clear();
        for (handle, value) in &self.table {
            assert!(possible.binary_search(&(handle, value.id())).is_ok(), "an entry came back");
            self.oracle.0.insert(key(handle), value.id());
        }
    }

    fn outcome(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.table).unwrap()
    }
}

impl<V: Value> Checked<V> {
    fn entries(&self) -> Vec<(Handle<()>, u32)> {
        self.oracle.entries().map(|(handle, id)| (handle, V::shows(id))).collect()
    }

    /// Returns a new id for the handle's entry.
    fn offer(&mut self, handle: Handle<()>) -> u32 {
        self.last_id += 1;
        self.offered.push((handle, self.last_id));
        self.last_id
    }

    fn use_entry(&mut self, handle: Handle<()>, using: EntryUse) {
        let (id, old) = (self.offer(handle), self.oracle.get(handle).map(V::shows));
        let (entry, expected) = (self.table.entry(handle), self.oracle.0.entry(key(handle)));
        assert_eq!(entry.is_some(), expected.is_some());
        let Some((entry, expected)) = entry.zip(expected) else { return };
        assert_eq!((entry.key(), matches!(entry, Entry::Occupied(_))), (handle, old.is_some()));
        match (using, entry) {
            (EntryUse::OrInsert, entry) => {
                assert_eq!(entry.or_insert(V::new(id)).id(), V::shows(*expected.or_insert(id)))
            }
            (EntryUse::OrInsertWith, entry) => {
                let value = entry.or_insert_with(|| {
                    assert_eq!(old, None, "the entry has a value");
                    V::new(id)
                });
                assert_eq!(value.id(), V::shows(*expected.or_insert(id)));
            }
            (EntryUse::AndModify, entry) => {
                entry.and_modify(|value| value.set(id));
                expected.and_modify(|value| *value = id);
            }
            (EntryUse::Insert, Entry::Occupied(mut entry)) => {
                assert_eq!([Some(entry.get().id()), Some(entry.get_mut().id())], [old; 2]);
                assert_eq!((entry.key(), Some(entry.insert(V::new(id)).id())), (handle, old));
                assert_eq!(entry.into_mut().id(), V::shows(id));
                *expected.or_default() = id;
            }
            (EntryUse::Insert, Entry::Vacant(entry)) => {
                assert_eq!((entry.key(), entry.insert(V::new(id)).id()), (handle, V::shows(id)));
                expected.or_insert(id);
            }
            (EntryUse::Remove, Entry::Occupied(entry)) => {
                assert_eq!(Some(entry.remove().id()), old);
                self.oracle.0.remove(key(handle));
            }
            (EntryUse::RemoveEntry, Entry::Occupied(entry)) => {
                let (removed, value) = entry.remove_entry();
                assert_eq!((removed, Some(value.id())), (handle, old));
                self.oracle.0.remove(key(handle));
            }
            (EntryUse::Remove | EntryUse::RemoveEntry, Entry::Vacant(_)) => {}
        }
    }

    fn join(&mut self, owner: Owner, mutable: Join) {
        let Self { table, oracle, owners, .. } = self;
        let lives = match owner {
            Owner::Arena => &owners.in_arena,
            Owner::Pool => &owners.in_pool,
        };
        let expected: Vec<_> = (lives.live.iter())
            .filter_map(|(&handle, life)| Some((handle, life.id, V::shows(oracle.get(handle)?))))
            .collect();
        macro_rules! check {
            ($owner:expr) => {
                match mutable {
                    Join::Neither => check!($owner, join),
                    Join::Owner => check!($owner, join_mut),
                    Join::Table => check!($owner, join_table_mut),
                    Join::Both => check!($owner, join_both_mut),
                }
            };
            ($owner:expr, $join:ident) => {{
                let mut joined = $owner.$join(table).map(|(h, id, value)| (h, *id, value.id()));
                let (least, most) = joined.size_hint();
                assert!((least..=most.unwrap_or(usize::MAX)).contains(&expected.len()));
                // `next` and `fold` may take different paths.
                let mut found: Vec<_> = joined.by_ref().take(expected.len() / 2).collect();
                joined.for_each(|item| found.push(item));
                assert_eq!(found, expected);
            }};
        }
        match owner {
            Owner::Arena => check!(owners.arena),
            Owner::Pool => check!(owners.pool),
        }
    }
}
