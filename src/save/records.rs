//! The state inside a save. Each record is generic over its parts, so that one definition serves
//! for writing from borrows and for reading either format version.

use serde::{Deserialize, Deserializer, Serialize};

use super::unit;
use crate::arena::Arena;
use crate::handle::Handle;
use crate::manager::{Entry, PoolManager};
use crate::named::{IndexError, NamedArena};
use crate::pool::{PartsRecord, PartsRecordV1, Pool};
use crate::recipe::Recipe;
use crate::record::{List, LoadError, Streamed, Text, corrupt, ensure};
use crate::secondary::SecondaryMap;
use crate::slots::{SlotsRecord, SlotsRecordV1};
use crate::store::ArenaStore;

/// Values with their slots, in slot order.
type Slotted<T> = List<(u32, T)>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Arena")]
pub(super) struct ArenaRecord<Slots, Values> {
    slots: Slots,
    values: Values,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Pool")]
pub(super) struct PoolRecord<Slots, Objects, Parts, SavedRecipe> {
    slots: Slots,
    objects: Objects,
    #[serde(alias = "books")]
    parts: Parts,
    #[serde(with = "unit", default = "unit::from_unit", skip_serializing_if = "Option::is_none")]
    #[serde(bound(
        serialize = "SavedRecipe: Serialize",
        deserialize = "SavedRecipe: Deserialize<'de>"
    ))]
    recipe: Option<SavedRecipe>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Entry")]
pub(super) struct EntryRecord<Name, SavedPool> {
    name: Name,
    pool: SavedPool,
}

pub(super) type ParsedArena<T> = ArenaRecord<SlotsRecord, Slotted<T>>;
pub(super) type ParsedArenaV1<T> = ArenaRecord<SlotsRecordV1, Slotted<T>>;
pub(super) type ParsedPool<T, S> = PoolRecord<SlotsRecord, Slotted<T>, PartsRecord, S>;
pub(super) type ParsedPoolV1<T, S> = PoolRecord<SlotsRecordV1, Slotted<T>, PartsRecordV1, S>;
pub(super) type ParsedManager<T, S> = ParsedArena<EntryRecord<Text, ParsedPool<T, S>>>;
pub(super) type ParsedManagerV1<T, S> = ParsedArenaV1<EntryRecord<Text, ParsedPoolV1<T, S>>>;

impl<T> From<ParsedArenaV1<T>> for ParsedArena<T> {
    fn from(ArenaRecord { slots, values }: ParsedArenaV1<T>) -> Self {
        Self { slots: slots.into(), values }
    }
}

impl<T, S> From<ParsedPoolV1<T, S>> for ParsedPool<T, S> {
    fn from(PoolRecord { slots, objects, parts, recipe }: ParsedPoolV1<T, S>) -> Self {
        Self { slots: slots.into(), objects, parts: parts.into(), recipe }
    }
}

/// A manager of either version. Its pools are converted as they are restored, because converting
/// their list would need memory that could be refused.
pub(super) enum AnyManager<T, S> {
    V1(ParsedManagerV1<T, S>),
    V2(ParsedManager<T, S>),
}

impl<T, S> From<ParsedManagerV1<T, S>> for AnyManager<T, S> {
    fn from(old: ParsedManagerV1<T, S>) -> Self {
        Self::V1(old)
    }
}

impl<'de, T: Deserialize<'de>, S: Deserialize<'de>> Deserialize<'de> for AnyManager<T, S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Deserialize::deserialize(deserializer).map(Self::V2)
    }
}

pub(super) fn of_arena<'a, T, Tag, V: Serialize>(
    arena: &'a Arena<T, Tag>,
    record: impl Fn(&'a T) -> V + Copy,
) -> impl Serialize {
    let store = &arena.store;
    let elements =
        move || store.entries().map(move |(key, value)| (key.slot() as u32, record(value)));
    ArenaRecord {
        slots: store.slots().record(store.storage()),
        values: Streamed { len: arena.len(), elements },
    }
}

/// A side table is saved as an arena that ends at its last entry and has no history.
pub(super) fn of_table<V: Serialize, Tag>(table: &SecondaryMap<Handle<Tag>, V>) -> impl Serialize {
    let elements = || table.iter().map(|(handle, value)| (handle.index() as u32, value));
    ArenaRecord {
        slots: table.store.slots().record_of_live(),
        values: Streamed { len: table.len(), elements },
    }
}

pub(super) fn of_pool<T: Serialize, R: Recipe<T> + Serialize, Tag>(
    pool: &Pool<T, R, Tag>,
    is_readable: bool,
) -> impl Serialize {
    let store = &pool.store;
    let is_saved = move |slot| !R::RESET_OVERWRITES || store.slots().live_key(slot).is_some();
    let elements = move || {
        store
            .held()
            .filter(move |&(slot, _)| is_saved(slot))
            .map(|(slot, object)| (slot as u32, object))
    };
    let len = if R::RESET_OVERWRITES { pool.len() } else { pool.capacity() };
    PoolRecord {
        slots: store.slots().record(store.storage()),
        objects: Streamed { len, elements },
        parts: pool.parts_record(),
        recipe: Some(pool.recipe()).filter(|recipe| !(is_readable && unit::is_unit(recipe))),
    }
}

pub(super) fn of_manager<T: Serialize, R: Recipe<T> + Serialize>(
    manager: &PoolManager<T, R>,
    is_readable: bool,
) -> impl Serialize {
    of_arena(&manager.entries, move |entry: &Entry<T, R>| EntryRecord {
        name: &entry.name,
        pool: of_pool(&entry.pool, is_readable),
    })
}

/// Checks that `values` has one for each of the `count` slots that are `due`, in order.
fn check_slots<V>(
    values: &Slotted<V>,
    count: usize,
    due: impl Iterator<Item = usize>,
) -> Result<(), LoadError> {
    ensure!(values.len() == count, "there are {} values for {count} slots", values.len());
    for (&(found, _), slot) in values.iter().zip(due) {
        ensure!(
            found as usize == slot,
            "a value for slot {found} stands where slot {slot}'s is due"
        );
    }
    Ok(())
}

impl<V> ParsedArena<V> {
    pub(super) fn restore<T, Tag>(
        self,
        mut restore: impl FnMut(V) -> Result<T, LoadError>,
    ) -> Result<Arena<T, Tag>, LoadError> {
        let (mut slots, storage) = self.slots.restore()?;
        slots.count_detached(storage);
        check_slots(&self.values, slots.live_len(), slots.live_slots())?;
        let mut values = self.values.0.into_iter();
        let next = |_| restore(values.next().expect("the counts match").1);
        ArenaStore::try_from_slots(slots, storage, next).map(Arena::from_store)
    }

    pub(super) fn restore_table<Tag>(self) -> Result<SecondaryMap<Handle<Tag>, V>, LoadError> {
        ensure!(self.slots.is_of_live(), "a side table has closed slots or floors");
        self.restore::<V, Tag>(Ok).map(|arena| SecondaryMap::from_store(arena.store))
    }
}

impl<T, S> ParsedPool<T, S> {
    pub(super) fn restore<R: Recipe<T>>(
        self,
        recipe: impl FnOnce(S) -> R,
    ) -> Result<Pool<T, R>, LoadError> {
        let (slots, storage) = self.slots.restore()?;
        if self.objects.len() > slots.live_len() {
            check_slots(&self.objects, slots.usable_len(), slots.usable_slots())?;
        } else {
            check_slots(&self.objects, slots.live_len(), slots.live_slots())?;
        }
        let recipe = recipe(self.recipe.ok_or_else(|| corrupt!("the recipe is missing"))?);
        let mut objects = self.objects.0.into_iter().peekable();
        let saved = |slot| objects.next_if(|next| next.0 as usize == slot).map(|next| next.1);
        Pool::restore((slots, storage), saved, &self.parts, recipe)
    }
}

impl<T, S> AnyManager<T, S> {
    pub(super) fn restore<R: Recipe<T>>(
        self,
        mut recipe: impl FnMut(&str, S) -> R,
    ) -> Result<PoolManager<T, R>, LoadError> {
        let mut entry =
            |Text(name), pool: ParsedPool<T, S>| match pool.restore(|saved| recipe(&name, saved)) {
                Ok(pool) => Ok(Entry { name, pool }),
                Err(LoadError::Corrupt(cause)) => Err(corrupt!("pool {name:?}: {cause}")),
                Err(error) => Err(error),
            };
        let entries = match self {
            Self::V1(old) => {
                ParsedArena::from(old).restore(|saved| entry(saved.name, saved.pool.into()))
            }
            Self::V2(parsed) => parsed.restore(|saved| entry(saved.name, saved.pool)),
        };
        match NamedArena::try_from_arena(entries?) {
            Ok(entries) => Ok(PoolManager { entries }),
            Err(IndexError::Duplicate(Entry { name, .. })) => {
                Err(corrupt!("two pools are named {name:?}"))
            }
            Err(IndexError::Capacity(error)) => Err(error.into()),
        }
    }
}
