//! A manager beside its model.

mod actions;
mod recipes;

use std::collections::BTreeMap;

use actions::{Action, Method, NAMES, Name, UNPOOLED};
use recipes::PrefabRecipe;
pub use recipes::Reporting;
use spawnpool::{
    AcquireError, InstantiateError, ManagerError, Pool, PoolHandle, PoolId, PoolKey, PoolManager,
    Prefab,
};

use super::dice::{Dice, Selection, Target};
use super::lives::Lives;
use super::reads::check_equality;
use super::runner::Subject;
use super::script::Verb;
use super::values::{Value, assert_holds};
use super::{ledger, recipe_log};

pub struct Checked<V: Value, R: PrefabRecipe<V>> {
    pools: PoolManager<V, R>,
    spare: PoolManager<V, R>,
    lives: Lives<PoolHandle<V>>,
    ids: BTreeMap<Name, PoolId>,
    /// The id that each registered pool's prefabs show, by kind.
    originals: BTreeMap<Name, Vec<u32>>,
    stale_ids: Vec<PoolId>,
    now: u64,
}

/// An id of its own for each name and kind.
fn originals(name: Name, kinds: u32) -> Vec<u32> {
    let position = NAMES.iter().position(|&other| other == name).unwrap() as u32;
    (0..kinds).map(|kind| 10 * position + kind).collect()
}

fn recipe<V: Value, R: PrefabRecipe<V>>(name: Name, kinds: u32) -> R {
    let prefab = Prefab::mix(originals(name, kinds).into_iter().map(V::new)).unwrap();
    if name == UNPOOLED { prefab.unpooled() } else { prefab }.into()
}

fn unknown(name: Name) -> ManagerError {
    ManagerError::UnknownName(name.into())
}

fn keeper<V>(rejected: Selection) -> impl FnMut(PoolHandle<V>, &mut V) -> bool {
    move |handle, _| {
        ledger::user_code();
        !rejected.has(handle.handle().index())
    }
}

impl<V: Value, R: PrefabRecipe<V>> Subject for Checked<V, R> {
    type Action = Action;

    fn new(_: Dice) -> Self {
        let (pools, spare, ids, originals, stale_ids) = Default::default();
        Self { pools, spare, lives: Lives::new(), ids, originals, stale_ids, now: 0 }
    }

    fn action(verb: Verb, dice: &mut Dice) -> Action {
        Action::new(verb, dice)
    }

    fn step(&mut self, action: Action) {
        recipe_log::take();
        self.lives.ended.clear();
        self.perform(action);
        let ended = self.lives.ended.iter().map(|(_, life)| V::shows(life.id));
        let due: Vec<_> = ended.filter(|_| R::HAS_RELEASE_HOOK).collect();
        assert_eq!(recipe_log::take().released, due, "one release hook for each life that ends");
    }

    fn check(&mut self, dice: &mut Dice) {
        let Self { pools, spare, lives, ids, originals, stale_ids, .. } = self;
        pools.check_invariants();
        spare.check_invariants();
        let entries = lives.entries::<V>();
        let (pairs, shown) = (|| entries.iter().copied(), || entries.iter().map(|entry| entry.1));
        assert!(pools.iter().map(|(handle, object)| (handle, object.id())).eq(pairs()));
        assert!(pools.iter_mut().map(|(handle, object)| (handle, object.id())).eq(pairs()));
        assert!(pools.values().map(V::id).eq(shown()));
        assert!(pools.values_mut().rev().map(|object| object.id()).eq(shown().rev()));
        assert_eq!((pools.len(), pools.is_empty()), (entries.len(), entries.is_empty()));
        check_equality!(pools, *spare, entries);

        let probe = lives.pick_genuine(Target::Issued(dice.number() as usize));
        assert_eq!(pools.get(probe).map(V::id), lives.id(probe).map(V::shows));
        assert_eq!(pools.get_mut(probe).is_some(), pools.contains_key(probe));
        for name in NAMES {
            let id = ids.get(name).copied();
            assert_eq!(pools.id(name), id);
            assert_eq!(pools.prefab(name).map(V::id), id.map(|_| V::shows(originals[name][0])));
            let own = || lives.live.keys().copied().filter(|handle| Some(handle.pool()) == id);
            assert!(pools.iter_in(name).into_iter().flatten().map(|(handle, _)| handle).eq(own()));
            assert!(
                pools.iter_mut_in(name).into_iter().flatten().map(|(handle, _)| handle).eq(own())
            );
        }
        assert!(
            stale_ids.iter().all(|&id| pools.pool(id).err() == Some(ManagerError::UnknownId(id)))
        );
        let all_pools = pools.pools().chain(spare.pools()).map(|(_, _, pool)| pool);
        assert_holds::<V>(all_pools.map(|pool| pool.capacity() + pool.weights().len()).sum());
    }

    fn recover(&mut self) {
        for name in NAMES {
            match self.pools.id(name) {
                None => self.forget_pool(name),
                Some(id) if !self.ids.contains_key(name) => self.note_pool(name, id),
                Some(_) => {}
            }
            // A panic may come before or after a rebuild takes effect.
            if let Ok(pool) = self.pools.pool(name) {
                self.originals.insert(name, pool.recipe().as_ref().iter().map(V::id).collect());
            }
        }
        self.lives.keep_only(&self.pools.iter().map(|(handle, _)| handle).collect::<Vec<_>>());
        // A panic in a tick leaves each pool at its own time.
        for (&handle, life) in &mut self.lives.live {
            assert_eq!(self.pools.cancel_release(handle), life.due.take().is_some());
        }
    }

    fn outcome(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.pools, &self.lives.history)).unwrap()
    }
}

impl<V: Value, R: PrefabRecipe<V>> Checked<V, R> {
    fn perform(&mut self, action: Action) {
        let Self { pools, spare, lives, ids, .. } = self;
        let id_of = |name| ids.get(name).copied().ok_or(unknown(name));
        let is_in = |name, handle: PoolHandle<V>| id_of(name) == Ok(handle.pool());
        match action {
            Action::Acquire { name, method, by_id, times } => {
                (0..times).for_each(|_| self.acquire(name, method, by_id))
            }
            Action::Release(target) => {
                let handle = lives.pick_genuine(target);
                assert_eq!(pools.release(handle), lives.end(handle).is_some());
            }
            Action::Reject(selection) => {
                pools.retain(keeper(selection));
                lives.end_where(|handle| selection.has(handle.handle().index()));
            }
            Action::RejectIn(name, selection) => {
                assert_eq!(pools.retain_in(name, keeper(selection)), id_of(name).map(drop));
                lives.end_where(|h| is_in(name, h) && selection.has(h.handle().index()));
            }
            Action::Recall(name) => assert_eq!(
                pools.recall(name),
                id_of(name).map(|id| lives.end_where(|handle| handle.pool() == id))
            ),
            Action::RecallAll => assert_eq!(pools.recall_all(), lives.end_where(|_| true)),
            Action::RecallWith => {
                let mut shown = Vec::new();
                let recalled = pools.recall_with(|handle, object| {
                    shown.push((handle, object.id()));
                    ledger::user_code();
                });
                assert_eq!(shown, lives.entries::<V>());
                assert_eq!(recalled, lives.end_where(|_| true));
            }
            Action::Clear => {
                pools.clear();
                lives.end_where(|_| true);
                NAMES.into_iter().for_each(|name| self.forget_pool(name));
            }
            Action::Rebuild { name, prewarmed } => {
                let next = Pool::from_recipe(recipe(name, 2), prewarmed);
                assert_eq!(pools.rebuild(name, next), id_of(name).map(drop));
                lives.end_where(|handle| is_in(name, handle));
                self.originals.entry(name).and_modify(|shown| *shown = originals(name, 2));
            }
            Action::TrimEach { keep_idle } => {
                let mut visited = Vec::new();
                for (id, name, pool) in pools.pools_mut() {
                    assert_eq!(ids.get(name), Some(&id));
                    pool.trim(keep_idle);
                    visited.push(id);
                }
                assert!(visited.len() == ids.len() && visited.is_sorted_by(|a, b| a < b));
                assert!(pools.pools().all(|(_, _, pool)| pool.idle_len() <= keep_idle));
            }
            Action::Register(name) => match R::register(pools, name, V::new(originals(name, 1)[0]))
            {
                Ok(id) => self.note_pool(name, id),
                Err(error) => {
                    assert_eq!(error, ManagerError::DuplicateName(name.into()));
                    assert!(ids.contains_key(name));
                }
            },
            Action::Remove(name) => {
                let leaving = lives.live_where(|handle| is_in(name, handle)).len();
                assert_eq!(pools.remove(name).map(|pool| pool.len()), id_of(name).map(|_| leaving));
                self.forget_pool(name);
                // The lives leave with the pool, and no hook runs.
                self.lives.ended.clear();
            }
            Action::EditPrefab { name, kind, shows } => {
                let prefab = pools.pool_mut(name).ok().and_then(|pool| pool.prefab_mut(kind));
                let expected = self.originals.get_mut(name).and_then(|ids| ids.get_mut(kind));
                assert_eq!(prefab.is_some(), expected.is_some());
                if let Some((prefab, expected)) = prefab.zip(expected) {
                    prefab.set(shows);
                    *expected = shows;
                }
            }
            Action::ReleaseAfter(target, ticks) => {
                let (handle, due) =
                    (lives.pick_genuine(target), self.now + u64::from(ticks.max(1)));
                let is_live =
                    lives.live.get_mut(&handle).map(|life| life.due = Some(due)).is_some();
                assert_eq!(pools.release_after(handle, ticks), is_live);
            }
            Action::CancelRelease(target) => {
                let handle = lives.pick_genuine(target);
                let timer = lives.live.get_mut(&handle).and_then(|life| life.due.take());
                assert_eq!(pools.cancel_release(handle), timer.is_some());
            }
            Action::Tick => assert_eq!(pools.tick(), self.note_ticks(1).len()),
            Action::TickWith(ticks) => {
                let mut shown = Vec::new();
                let released = pools.tick_with(ticks, |handle, object| {
                    assert_eq!(Some(object.id()), lives.id(handle).map(V::shows));
                    shown.push(handle);
                    ledger::user_code();
                });
                assert_eq!((released, &shown), (shown.len(), &self.note_ticks(ticks)));
            }
            Action::Copy(by) => by.swap(pools, spare),
            Action::Wear(wear) => *pools = wear.apply(pools, |_| true),
        }
    }

    /// Returns the lives that end, one pool after another.
    fn note_ticks(&mut self, ticks: u32) -> Vec<PoolHandle<V>> {
        self.now += u64::from(ticks);
        let mut due = self.lives.due_by(self.now);
        due.sort_by_key(|handle| handle.pool());
        self.lives.end_each(&due);
        due
    }

    fn note_pool(&mut self, name: Name, id: PoolId) {
        assert!(self.ids.insert(name, id).is_none() && !self.stale_ids.contains(&id));
        self.originals.insert(name, originals(name, 1));
    }

    fn forget_pool(&mut self, name: Name) {
        if let Some(id) = self.ids.remove(name) {
            self.lives.end_where(|handle| handle.pool() == id);
            self.originals.remove(name);
            self.stale_ids.push(id);
        }
    }

    fn acquire(&mut self, name: Name, method: Method, by_id: bool) {
        let id = self.ids.get(name).copied();
        let key = id.filter(|_| by_id).map_or(PoolKey::Name(name), PoolKey::Id);
        let acquired = match method {
            Method::Packed => self.pools.acquire(key),
            Method::RoundRobin => self.pools.acquire_next(key),
            Method::Random(number) => self.pools.acquire_random_with(key, |sides| number % sides),
            Method::Kind(kind) => self.pools.acquire_kind(key, kind),
            Method::Instantiate { load_fails } => {
                let loaded = self.pools.instantiate(name, |path| {
                    assert_eq!((path, id), (name, None), "loaded twice");
                    if load_fails { Err(()) } else { Ok(recipe(name, 1)) }
                });
                loaded.map_err(|error| {
                    assert_eq!(error, InstantiateError::Load { path: name.into(), cause: () });
                    unknown(name)
                })
            }
        };
        match (acquired.map(|(handle, _)| handle), id, method) {
            (Ok(handle), ..) => {
                if id != Some(handle.pool()) {
                    self.note_pool(name, handle.pool());
                }
                let kind = self.pools.pool(name).unwrap().kind(handle.handle()).unwrap();
                assert!(!matches!(method, Method::Kind(wanted) if wanted != kind));
                let (object, original) = (&mut self.pools[handle], self.originals[name][kind]);
                assert_eq!(object.id(), V::shows(original), "the object was not reset");
                object.set(self.lives.begin(handle, kind));
            }
            (Err(error), Some(pool), Method::Kind(kind)) => {
                let kinds = self.originals[name].len();
                let cause = AcquireError::UnknownKind { kind: kind as u32, kinds: kinds as u32 };
                assert!(kind >= kinds && error == ManagerError::Acquire { pool, cause });
            }
            (Err(error), ..) => assert_eq!((error, id), (unknown(name), None)),
        }
    }
}
