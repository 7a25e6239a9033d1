use std::collections::BTreeMap;

use spawnpool::{
    InstantiateError, ManagerError, Pool, PoolHandle, PoolId, PoolKey, PoolManager, Prefab,
};

use super::model::Model;
use super::script::{Op, Verb};
use super::values::{Value, ledger};
use super::{Subject, assert_holds, swap_for_copy, worn};

const NAMES: [&str; 5] = ["a/bat", "b/bat", "bat", "", "unpooled"];

pub struct Checked<V: Value> {
    pools: PoolManager<V>,
    spare: PoolManager<V>,
    model: Model<PoolHandle<V>>,
    /// The registered pools, by position in `NAMES`, which is also what their prefab shows.
    ids: BTreeMap<usize, PoolId>,
    stale_ids: Vec<PoolId>,
}

fn prefab<V: Value>(name: usize) -> Prefab<V> {
    let prefab = Prefab::new(V::new(name as u32));
    if NAMES[name] == "unpooled" { prefab.unpooled() } else { prefab }
}

fn unknown(name: usize) -> ManagerError {
    ManagerError::UnknownName(NAMES[name].into())
}

impl<V: Value> Subject for Checked<V> {
    fn new(_: u8) -> Self {
        let (pools, spare, ids, stale_ids) = Default::default();
        Self { pools, spare, model: Model::new(), ids, stale_ids }
    }

    fn step(&mut self, op: Op) {
        let Self { pools, spare, model, ids, .. } = self;
        let name = usize::from(op.n) % NAMES.len();
        let id = ids.get(&name).copied();
        let in_pool = |handle: PoolHandle<V>| Some(handle.pool()) == id;
        let known = id.map(drop).ok_or(unknown(name));
        match op.verb {
            Verb::Spawn => self.acquire(op.how, name),
            Verb::SpawnMany => (0..op.count()).for_each(|_| self.acquire(op.how, name)),
            Verb::End | Verb::EndMany => {
                let handle = model.pick(op.n);
                assert_eq!(pools.release(handle), model.end(handle).is_some());
            }
            Verb::Filter => {
                let ends = |handle: PoolHandle<V>| op.selects(handle.handle().index());
                let keep = |handle, _: &mut V| {
                    ledger::user_code();
                    !ends(handle)
                };
                match op.how % 2 {
                    0 => pools.retain(keep),
                    _ => assert_eq!(pools.retain_in(NAMES[name], keep), known),
                }
                model.end_where(|handle, _| ends(handle) && (op.how % 2 == 0 || in_pool(handle)));
            }
            Verb::EndAll if op.how % 8 == 0 => {
                pools.clear();
                (0..NAMES.len()).for_each(|name| self.forget_pool(name));
            }
            Verb::EndAll if op.how % 2 == 0 => {
                assert_eq!(pools.recall_all(), model.end_where(|_, _| true))
            }
            Verb::EndAll => assert_eq!(
                pools.recall(NAMES[name]),
                known.map(|()| model.end_where(|h, _| in_pool(h)))
            ),
            Verb::Resize => {
                assert_eq!(
                    pools.rebuild(NAMES[name], Pool::from_recipe(prefab(name), op.count())),
                    known
                );
                model.end_where(|handle, _| in_pool(handle));
            }
            Verb::Replace if op.how % 2 == 0 => {
                assert_eq!(pools.remove(NAMES[name]).map(drop), known);
                self.forget_pool(name);
            }
            Verb::Replace => match pools.register(NAMES[name], V::new(name as u32)) {
                Ok(id) => self.note_pool(name, id),
                Err(error) => assert_eq!(
                    (error, known),
                    (ManagerError::DuplicateName(NAMES[name].into()), Ok(()))
                ),
            },
            Verb::Special => {
                let handle = model.pick(op.n);
                assert_eq!(pools.release_after(handle, 1), model.id(handle).is_some());
                assert_eq!(pools.tick(), model.end(handle).iter().len());
            }
            Verb::Copy => swap_for_copy(pools, spare, op.how),
            Verb::Wear => *pools = worn(pools, op),
            Verb::Arm => unreachable!("the runner takes these out"),
        }
    }

    fn check(&mut self, op: Op) {
        let Self { pools, spare, model, ids, stale_ids } = self;
        pools.check_invariants();
        spare.check_invariants();
        let entries = || model.live.iter().map(|(&handle, life)| (handle, V::shows(life.id)));
        assert!(pools.iter().map(|(handle, object)| (handle, object.id())).eq(entries()));
        assert!(pools.iter_mut().map(|(handle, object)| (handle, object.id())).eq(entries()));
        assert_eq!((pools.len(), pools.is_empty()), (model.live.len(), model.live.is_empty()));

        let probe = model.pick(op.n & !3);
        assert_eq!(pools.get(probe).map(V::id), model.id(probe).map(V::shows));
        assert_eq!(pools.get_mut(probe).is_some(), pools.contains_key(probe));
        for (position, name) in NAMES.into_iter().enumerate() {
            let id = ids.get(&position).copied();
            assert_eq!(pools.id(name), id);
            assert_eq!(pools.prefab(name).map(V::id), id.map(|_| V::shows(position as u32)));
            let own = || model.live.keys().copied().filter(|handle| Some(handle.pool()) == id);
            assert!(pools.iter_in(name).into_iter().flatten().map(|(handle, _)| handle).eq(own()));
            assert!(
                pools.iter_mut_in(name).into_iter().flatten().map(|(handle, _)| handle).eq(own())
            );
        }
        assert!(
            stale_ids.iter().all(|&id| pools.pool(id).err() == Some(ManagerError::UnknownId(id)))
        );
        let held = pools.pools().chain(spare.pools()).map(|(_, _, pool)| pool.capacity() + 1);
        assert_holds::<V>(held.sum());
    }

    fn recover(&mut self) {
        for (position, name) in NAMES.into_iter().enumerate() {
            match self.pools.id(name) {
                None => self.forget_pool(position),
                Some(id) if !self.ids.contains_key(&position) => self.note_pool(position, id),
                Some(_) => {}
            }
        }
        self.model.keep_only(&self.pools.iter().map(|(handle, _)| handle).collect::<Vec<_>>());
    }

    fn outcome(&self) -> Vec<u8> {
        postcard::to_stdvec(&(&self.pools, &self.model.history)).unwrap()
    }
}

impl<V: Value> Checked<V> {
    fn note_pool(&mut self, name: usize, id: PoolId) {
        assert!(self.ids.insert(name, id).is_none() && !self.stale_ids.contains(&id));
    }

    fn forget_pool(&mut self, name: usize) {
        if let Some(id) = self.ids.remove(&name) {
            self.model.end_where(|handle, _| handle.pool() == id);
            self.stale_ids.push(id);
        }
    }

    fn acquire(&mut self, how: u8, name: usize) {
        let id = self.ids.get(&name).copied();
        let key = id.filter(|_| how % 2 == 0).map_or(PoolKey::Name(NAMES[name]), PoolKey::Id);
        let acquired = match how / 2 % 6 {
            0 => self.pools.acquire_next(key),
            1 => self.pools.acquire_random_with(key, |idle| u32::from(how) % idle),
            2 => self.pools.acquire(key),
            loading => {
                let loaded = self.pools.instantiate(NAMES[name], |path| {
                    assert_eq!((path, id), (NAMES[name], None), "loaded twice");
                    if loading == 3 { Err(()) } else { Ok(prefab(name)) }
                });
                loaded.map_err(|error| {
                    assert_eq!(
                        error,
                        InstantiateError::Load { path: NAMES[name].into(), cause: () }
                    );
                    unknown(name)
                })
            }
        };
        match acquired {
            Ok((handle, object)) => {
                assert_eq!(object.id(), V::shows(name as u32), "the object was not reset");
                object.set(self.model.begin(handle, 0));
                if id != Some(handle.pool()) {
                    self.note_pool(name, handle.pool());
                }
            }
            Err(error) => assert_eq!((error, id), (unknown(name), None)),
        }
    }
}
