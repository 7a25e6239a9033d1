//! The plain model: a sorted map of lives, mirrored in slotmap and generational-arena.

use std::collections::BTreeMap;
use std::fmt::Debug;

use slotmap::{DefaultKey, SlotMap};
use spawnpool::Handle;

use super::script::Op;

#[derive(Clone, Copy, Debug, Default)]
pub struct Life {
    /// Counts up, so it also gives the age.
    pub id: u32,
    pub kind: usize,
    pub due: Option<u64>,
}

pub struct Model<H> {
    pub live: BTreeMap<H, Life>,
    /// Every handle ever seen, in order.
    pub history: Vec<H>,
    /// The ids of the lives that have ended since this was last emptied.
    pub ended: Vec<u32>,
    oracle_keys: BTreeMap<H, (DefaultKey, generational_arena::Index)>,
    oracles: (SlotMap<DefaultKey, u32>, generational_arena::Arena<u32>),
}

impl<H: Copy + Ord + Debug + Default> Model<H> {
    pub fn new() -> Self {
        let (live, oracle_keys, oracles) = Default::default();
        Self { live, history: Vec::new(), ended: Vec::new(), oracle_keys, oracles }
    }

    /// Ids start above any kind, which is what a freshly reset object shows.
    pub fn next_id(&self) -> u32 {
        100 + self.history.len() as u32
    }

    /// Records a new life and returns its id.
    pub fn begin(&mut self, handle: H, kind: usize) -> u32 {
        let id = self.next_id();
        let keys = (self.oracles.0.insert(id), self.oracles.1.insert(id));
        assert!(self.oracle_keys.insert(handle, keys).is_none(), "{handle:?} was issued twice");
        self.live.insert(handle, Life { id, kind, due: None });
        self.history.push(handle);
        id
    }

    pub fn end(&mut self, handle: H) -> Option<u32> {
        let id = self.id(handle)?;
        self.live.remove(&handle);
        let (key, index) = self.oracle_keys[&handle];
        self.oracles.0.remove(key);
        self.oracles.1.remove(index);
        self.ended.push(id);
        Some(id)
    }

    pub fn end_where(&mut self, mut ends: impl FnMut(H, &Life) -> bool) -> usize {
        let ending: Vec<H> =
            self.live.iter().filter(|(h, life)| ends(**h, life)).map(|(h, _)| *h).collect();
        ending.into_iter().filter_map(|handle| self.end(handle)).count()
    }

    pub fn id(&self, handle: H) -> Option<u32> {
        let id = self.live.get(&handle).map(|life| life.id);
        if let Some(&(key, index)) = self.oracle_keys.get(&handle) {
            assert_eq!(
                (self.oracles.0.get(key), self.oracles.1.get(index)),
                (id.as_ref(), id.as_ref())
            );
        }
        id
    }

    /// A live handle, any handle ever issued, or the null one.
    pub fn pick(&self, n: u16) -> H {
        let n = usize::from(n);
        let found = match n % 4 {
            0 => self.history.get(n / 4 % (self.history.len() + 1)),
            _ => self.live.keys().nth(n / 4 % self.live.len().max(1)),
        };
        found.copied().unwrap_or_default()
    }

    pub fn pick_many(&self, op: Op) -> Vec<H> {
        (0..op.count() as u16)
            .map(|step| self.pick(op.n.wrapping_add(step.wrapping_mul(op.how.into()))))
            .collect()
    }

    /// After a panic, lives may have ended, but none may have appeared.
    pub fn keep_only(&mut self, survivors: &[H]) {
        assert!(
            survivors.iter().all(|handle| self.live.contains_key(handle)),
            "a stale handle came back"
        );
        self.end_where(|handle, _| survivors.binary_search(&handle).is_err());
    }
}

impl<T> Model<Handle<T>> {
    /// Like `pick`, but now and then a forgery: any index, with any valid generation.
    pub fn pick_or_forge(&self, op: Op) -> Handle<T> {
        let index = [u64::from(op.n % 300), 4_000_000_000][usize::from(op.n % 16 == 0)];
        let forged = Handle::from_bits(u64::from(op.how / 16 * 2 + 1) << 32 | index).unwrap();
        if op.how % 8 == 7 { forged } else { self.pick(op.n) }
    }
}
