//! The plain model of lives: a sorted map, mirrored in slotmap and generational-arena.

use std::collections::BTreeMap;
use std::fmt::Debug;

use slotmap::{DefaultKey, SlotMap};
use spawnpool::Handle;

use super::dice::{Target, Targets};
use super::values::Value;

/// An id's remainder by this is its kind, so that an object remembers what it was built as.
pub const MOST_KINDS: usize = 8;

#[derive(Clone, Copy, Debug)]
pub struct Life {
    pub id: u32,
    pub kind: usize,
    pub due: Option<u64>,
}

pub struct Lives<H> {
    pub live: BTreeMap<H, Life>,
    pub detached: BTreeMap<H, Life>,
    /// Every handle ever seen, in order.
    pub history: Vec<H>,
    /// The lives that have ended since this was last emptied, in order.
    pub ended: Vec<(H, Life)>,
    oracle_keys: BTreeMap<H, (DefaultKey, generational_arena::Index)>,
    oracles: (SlotMap<DefaultKey, u32>, generational_arena::Arena<u32>),
}

impl<H: Copy + Ord + Debug + Default> Lives<H> {
    pub fn new() -> Self {
        let (live, detached, history, ended, oracle_keys, oracles) = Default::default();
        Self { live, detached, history, ended, oracle_keys, oracles }
    }

    /// Ids start above what any freshly reset object shows.
    pub fn next_id(&self) -> u32 {
        ((100 + self.history.len()) * MOST_KINDS) as u32
    }

    /// Records a new life and returns its id.
    pub fn begin(&mut self, handle: H, kind: usize) -> u32 {
        let id = self.next_id() + kind as u32;
        let keys = (self.oracles.0.insert(id), self.oracles.1.insert(id));
        assert!(self.oracle_keys.insert(handle, keys).is_none(), "{handle:?} was issued twice");
        self.live.insert(handle, Life { id, kind, due: None });
        self.history.push(handle);
        id
    }

    /// Notes a handle that must never be live.
    pub fn forbid(&mut self, handle: H) {
        self.begin(handle, 0);
        self.end(handle);
        self.ended.pop();
    }

    pub fn has_seen(&self, handle: H) -> bool {
        self.oracle_keys.contains_key(&handle)
    }

    /// Whether it is live or detached.
    pub fn is_ongoing(&self, handle: H) -> bool {
        self.live.contains_key(&handle) || self.detached.contains_key(&handle)
    }

    /// Ends a live or detached life, and returns the id of a live one.
    pub fn end(&mut self, handle: H) -> Option<u32> {
        let id = self.id(handle);
        let life = self.live.remove(&handle).or_else(|| self.detached.remove(&handle))?;
        let (key, index) = self.oracle_keys[&handle];
        self.oracles.0.remove(key);
        self.oracles.1.remove(index);
        self.ended.push((handle, life));
        id
    }

    /// Returns how many were live.
    pub fn end_each(&mut self, handles: &[H]) -> usize {
        handles.iter().filter_map(|&handle| self.end(handle)).count()
    }

    pub fn live_where(&self, mut is_wanted: impl FnMut(H) -> bool) -> Vec<H> {
        self.live.keys().copied().filter(|&handle| is_wanted(handle)).collect()
    }

    pub fn end_where(&mut self, ends: impl FnMut(H) -> bool) -> usize {
        self.end_each(&self.live_where(ends))
    }

    pub fn end_detached_where(&mut self, ends: impl FnMut(&H) -> bool) {
        self.end_each(&self.detached.keys().copied().filter(ends).collect::<Vec<_>>());
    }

    pub fn detach(&mut self, handle: H) -> Option<u32> {
        let life = self.live.remove(&handle)?;
        self.detached.insert(handle, life);
        Some(life.id)
    }

    pub fn reattach(&mut self, handle: H) {
        self.live.extend(self.detached.remove_entry(&handle));
    }

    /// The id of a live handle.
    pub fn id(&self, handle: H) -> Option<u32> {
        let id = self.live.get(&handle).map(|life| life.id);
        if let Some(&(key, index)) = self.oracle_keys.get(&handle) {
            let held = id.or(self.detached.get(&handle).map(|life| life.id));
            let in_oracles = [self.oracles.0.get(key), self.oracles.1.get(index)];
            assert_eq!(in_oracles, [held.as_ref(); 2]);
        }
        id
    }

    /// Each live handle, with the id that a `V` shows for it.
    pub fn entries<V: Value>(&self) -> Vec<(H, u32)> {
        self.live.iter().map(|(&handle, life)| (handle, V::shows(life.id))).collect()
    }

    /// The lives whose timers have run out by `now`: earliest first, then in slot order.
    pub fn due_by(&self, now: u64) -> Vec<H> {
        let mut due = self.live_where(|handle| self.live[&handle].due.is_some_and(|at| at <= now));
        due.sort_by_key(|handle| self.live[handle].due);
        due
    }

    /// A forgery comes out as the null handle.
    pub fn pick_genuine(&self, target: Target) -> H {
        let found = match target {
            Target::Live(position) => self.live.keys().nth(position % self.live.len().max(1)),
            Target::Issued(position) => self.history.get(position % (self.history.len() + 1)),
            Target::Forged { .. } => None,
        };
        found.copied().unwrap_or_default()
    }

    /// After a panic, lives may have ended, but none may have appeared.
    pub fn keep_only(&mut self, survivors: &[H]) {
        assert!(
            survivors.iter().all(|handle| self.live.contains_key(handle)),
            "a stale handle came back"
        );
        self.end_where(|handle| survivors.binary_search(&handle).is_err());
    }
}

impl<Tag> Lives<Handle<Tag>> {
    pub fn pick(&self, target: Target) -> Handle<Tag> {
        match target {
            Target::Forged { index, generation } => forge(index as usize, generation),
            _ => self.pick_genuine(target),
        }
    }

    pub fn pick_many(&self, targets: Targets) -> Vec<Handle<Tag>> {
        // Finding each live handle by its position in the map would be quadratic.
        let live = self.live_where(|_| true);
        let pick = |target| match target {
            Target::Live(position) if !live.is_empty() => live[position % live.len()],
            _ => self.pick(target),
        };
        targets.iter().map(pick).collect()
    }

    pub fn issued(&self) -> Vec<(usize, u32)> {
        self.history.iter().map(|handle| (handle.index(), handle.generation())).collect()
    }
}

/// The generation of a slot's last life.
pub const LAST_LIFE: u32 = i32::MAX as u32;

pub fn forge<Tag>(index: usize, generation: u32) -> Handle<Tag> {
    Handle::from_bits(u64::from(generation) << 32 | index as u64).unwrap()
}
