//! Every way to read a container, compared with the model.
//!
//! These are macros because the containers share method names and not a trait.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use super::dice::Dice;

/// The costlier reads, of which each check makes one.
#[derive(Clone, Copy)]
pub enum Sweep {
    IterMut,
    KeysAndValues,
    ValuesMutBackwards,
    Runs,
    Cursor,
    GetMany,
    Equality,
}

impl Sweep {
    pub fn new(dice: &mut Dice) -> Self {
        use Sweep::*;
        dice.choose(&[IterMut, KeysAndValues, ValuesMutBackwards, Runs, Cursor, GetMany, Equality])
    }
}

/// Takes from either end for a while, then finishes through `fold`.
pub fn assert_walks<I, T>(mut walk: I, expected: &[T], mut dice: Dice)
where
    I: DoubleEndedIterator<Item = T> + ExactSizeIterator,
    T: Copy + PartialEq + Debug,
{
    let mut left: VecDeque<T> = expected.iter().copied().collect();
    for _ in 0..dice.below(16) {
        let from_back = dice.one_in(2);
        for _ in 0..dice.below(20) {
            assert_eq!(walk.len(), left.len());
            match from_back {
                false => assert_eq!(walk.next(), left.pop_front()),
                true => assert_eq!(walk.next_back(), left.pop_back()),
            }
        }
    }
    walk.for_each(|item| assert_eq!(Some(item), left.pop_front()));
    assert!(left.is_empty());
}

pub fn assert_equality<C: Eq + Hash>(a: &C, b: &C, are_equal: bool) {
    let hash = |container| BuildHasherDefault::<DefaultHasher>::default().hash_one(container);
    assert_eq!([a == b, b == a, hash(a) == hash(b)], [are_equal; 3]);
}

/// Compares `$container`, which holds `$entries`, with `$other`, and again with one value changed.
macro_rules! check_equality {
    ($container:expr, $other:expr, $entries:expr) => {{
        use super::reads::assert_equality;

        let in_other = $other.iter().map(|(handle, value)| (handle, value.id()));
        let are_equal = in_other.eq($entries.iter().copied());
        assert_equality(&*$container, &$other, are_equal);
        if let Some(&(last, id)) = $entries.last().filter(|_| are_equal) {
            $container[last].set(id + 1);
            assert_equality(&*$container, &$other, $container[last].id() == id);
            $container[last].set(id);
        }
    }};
}

/// The reads of arenas, pools and side tables. `$shown` gives the id that a handle must show.
macro_rules! check_shared_reads {
    (
        $container:expr, $spare:expr, $entries:expr, $shown:expr,
        $probes:expr, $history:expr, $dice:expr
    ) => {{
        use super::reads::{Sweep, assert_walks, check_equality};

        let (container, entries, shown, [probe, other]) =
            (&mut $container, &$entries, $shown, $probes);
        container.check_invariants();
        $spare.check_invariants();
        let keys = || entries.iter().map(|entry| entry.0);
        let ids = || entries.iter().map(|entry| entry.1);
        assert_eq!((container.len(), container.is_empty()), (entries.len(), entries.is_empty()));
        assert_walks(container.iter().map(|(handle, value)| (handle, value.id())), entries, *$dice);

        let expected = shown(probe);
        assert_eq!(container.get(probe).map(V::id), expected);
        assert_eq!(container.get_mut(probe).map(|value| value.id()), expected);
        assert_eq!(container.contains_key(probe), expected.is_some());
        let both = container.get_disjoint_mut([probe, other]).map(|[a, b]| (a.id(), b.id()));
        assert_eq!(both, expected.zip(shown(other)).filter(|_| probe != other));
        let in_slot = entries.iter().copied().find(|entry| entry.0.index() == probe.index());
        assert_eq!(container.get_by_index(probe.index()).map(|(h, v)| (h, v.id())), in_slot);
        assert_eq!(container.get_by_index_mut(probe.index()).map(|(h, v)| (h, v.id())), in_slot);

        match Sweep::new($dice) {
            Sweep::IterMut => {
                assert_walks(container.iter_mut().map(|(h, v)| (h, v.id())), entries, *$dice)
            }
            Sweep::KeysAndValues => {
                assert!(container.keys().eq(keys()));
                assert!(container.values().map(V::id).eq(ids()));
            }
            Sweep::ValuesMutBackwards => {
                assert!(container.values_mut().rev().map(|value| value.id()).eq(ids().rev()))
            }
            Sweep::Runs => {
                let runs = entries.chunk_by(|a, b| a.0.index() + 1 == b.0.index());
                assert!(container.runs().map(<[V]>::len).eq(runs.map(<[_]>::len)));
                assert!(container.runs_mut().flatten().map(|value| value.id()).eq(ids()));
            }
            Sweep::Cursor => {
                let mut cursor = container.cursor();
                assert!(std::iter::from_fn(|| container.step(&mut cursor)).eq(keys()));
            }
            Sweep::GetMany => {
                let found = container.get_many(&$history).map(|value| value.map(V::id));
                assert!(found.eq($history.iter().map(|&handle| shown(handle))));
            }
            Sweep::Equality => check_equality!(container, $spare, entries),
        }
    }};
}

/// All the reads of an arena or a pool.
macro_rules! check_reads {
    ($container:expr, $spare:expr, $lives:expr, $dice:expr) => {{
        let entries = $lives.entries::<V>();
        let shown = |handle| $lives.id(handle).map(V::shows);
        let probes = [$lives.pick($dice.target()), $lives.pick($dice.target())];
        super::reads::check_shared_reads!(
            $container,
            $spare,
            entries,
            shown,
            probes,
            $lives.history,
            $dice
        );

        let (container, probe) = (&mut $container, probes[0]);
        assert_eq!(container.try_get(probe).ok().map(V::id), shown(probe));
        assert_eq!(container.try_get_mut(probe).ok().map(|value| value.id()), shown(probe));
        if $dice.one_in(4) {
            let mut live = bitvec::vec::BitVec::<usize>::repeat(false, container.live_bits().len());
            entries.iter().for_each(|entry| live.set(entry.0.index(), true));
            assert_eq!(container.live_bits(), live);
            let mask = $dice.mask();
            let (bits, selected) =
                (mask.bits(), || live.iter_ones().filter(|&slot| mask.has(slot)));
            assert!(container.iter_masked(&bits[..]).map(|(h, _)| h.index()).eq(selected()));
            assert!(container.iter_masked_mut(&bits[..]).map(|(h, _)| h.index()).eq(selected()));
        }
    }};
}

pub(super) use {check_equality, check_reads, check_shared_reads};
