//! The state inside a save. Each record is generic over its parts, so that one definition serves
//! for writing, from borrows, and for reading.

use serde::{Deserialize, Serialize};

use super::list::Streamed;
use super::{List, LoadError, SavedEntry, ensure};
use crate::manager::Entry;
use crate::named::{IndexError, NamedArena};
use crate::pool::BooksRecord;
use crate::slots::SlotsRecord;
use crate::store::Store;
use crate::{Arena, Pool, PoolManager, Recipe};

/// Values with their slots, in slot order.
pub(super) type Slotted<T> = List<(u32, T)>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Arena")]
pub(super) struct ArenaRecord<Values> {
    slots: SlotsRecord,
    values: Values,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pool")]
pub(super) struct PoolRecord<Objects, SavedRecipe> {
    slots: SlotsRecord,
    objects: Objects,
    books: BooksRecord,
    recipe: SavedRecipe,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Entry")]
pub(super) struct EntryRecord<Name, SavedPool> {
    pub(super) name: Name,
    pub(super) pool: SavedPool,
}

pub(super) fn of_arena<'a, T, Tag, V: Serialize>(
    arena: &'a Arena<T, Tag>,
    record: impl Fn(&'a T) -> V + Copy,
) -> ArenaRecord<impl Serialize> {
    let store = arena.store();
    let elements = move || store.held().map(move |(slot, value)| (slot as u32, record(value)));
    ArenaRecord {
        slots: store.slots().record(store.storage()),
        values: Streamed { len: arena.len(), elements },
    }
}

pub(super) fn of_pool<T: Serialize, R: Recipe<T>, Tag>(
    pool: &Pool<T, R, Tag>,
) -> PoolRecord<impl Serialize, &R> {
    let store = pool.store();
    let elements = move || store.held().map(|(slot, object)| (slot as u32, object));
    PoolRecord {
        slots: store.slots().record(store.storage()),
        objects: Streamed { len: pool.capacity(), elements },
        books: pool.books_record(),
        recipe: pool.recipe(),
    }
}

fn restore_store<V, T, const HOLDS_IDLE: bool>(
    slots: &SlotsRecord,
    values: Slotted<V>,
    mut restore: impl FnMut(V) -> Result<T, LoadError>,
) -> Result<Store<T, HOLDS_IDLE>, LoadError> {
    let (slots, storage) = slots.restore()?;
    let (found, due) =
        (values.len(), if HOLDS_IDLE { slots.usable_len() } else { slots.live_len() });
    ensure!(found == due, "there are {found} values for {due} slots");
    let mut values = values.0.into_iter();
    Store::try_from_slots(slots, storage, |slot| {
        let (found, value) = values.next().expect("the counts match");
        ensure!(
            found as usize == slot,
            "a value for slot {found} stands where slot {slot}'s is due"
        );
        restore(value)
    })
}

impl<V> ArenaRecord<Slotted<V>> {
    pub(super) fn restore<T, Tag>(
        self,
        restore: impl FnMut(V) -> Result<T, LoadError>,
    ) -> Result<Arena<T, Tag>, LoadError> {
        restore_store(&self.slots, self.values, restore).map(Arena::from_store)
    }
}

impl<T, S> PoolRecord<Slotted<T>, S> {
    pub(super) fn restore<R: Recipe<T>>(
        self,
        recipe: impl FnOnce(S) -> R,
    ) -> Result<Pool<T, R>, LoadError> {
        let store = restore_store(&self.slots, self.objects, Ok)?;
        Pool::restore(store, &self.books, recipe(self.recipe))
    }
}

pub(super) fn restore_manager<T, S, R: Recipe<T>>(
    record: ArenaRecord<Slotted<SavedEntry<T, S>>>,
    mut recipe: impl FnMut(&str, S) -> R,
) -> Result<PoolManager<T, R>, LoadError> {
    let entries = record.restore(|EntryRecord { name, pool }| {
        match pool.restore(|saved| recipe(&name, saved)) {
            Ok(pool) => Ok(Entry { name, pool }),
            Err(LoadError::Corrupt(cause)) => {
                Err(LoadError::Corrupt(alloc::format!("pool {name:?}: {cause}")))
            }
            Err(error) => Err(error),
        }
    });
    match NamedArena::try_from_arena(entries?) {
        Ok(entries) => Ok(PoolManager { entries }),
        Err(IndexError::Duplicate(Entry { name, .. })) => {
            Err(LoadError::Corrupt(alloc::format!("two pools are named {name:?}")))
        }
        Err(IndexError::Capacity(error)) => Err(error.into()),
    }
}
