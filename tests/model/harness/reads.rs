//! Every way to read an `Arena` or a `Pool`, compared with the model.

use std::collections::VecDeque;
use std::fmt::Debug;

/// Takes from both ends as the bits of `turns` say, then finishes through `fold`.
pub fn assert_walks<I, T>(mut walk: I, expected: &[T], turns: u16)
where
    I: DoubleEndedIterator<Item = T> + ExactSizeIterator,
    T: Copy + PartialEq + Debug,
{
    let mut left: VecDeque<T> = expected.iter().copied().collect();
    for turn in 0..turns % 150 {
        assert_eq!(walk.len(), left.len());
        match turns >> (turn / 9 % 16) & 1 {
            0 => assert_eq!(walk.next(), left.pop_front()),
            _ => assert_eq!(walk.next_back(), left.pop_back()),
        }
    }
    walk.for_each(|item| assert_eq!(Some(item), left.pop_front()));
    assert!(left.is_empty());
}

/// A macro, because the two containers share method names and not a trait.
macro_rules! check_reads {
    ($container:expr, $model:expr, $op:expr) => {{
        use bitvec::prelude::*;
        use super::reads::assert_walks;

        let (container, model, op) = (&mut $container, &$model, $op);
        container.check_invariants();
        let entries: Vec<_> =
            model.live.iter().map(|(&handle, life)| (handle, V::shows(life.id))).collect();
        let ids = || entries.iter().map(|entry| entry.1);
        assert_eq!((container.len(), container.is_empty()), (entries.len(), entries.is_empty()));
        assert_walks(container.iter().map(|(handle, value)| (handle, value.id())), &entries, op.n);

        let (probe, other) = (model.pick_or_forge(op), model.pick(op.n / 3));
        let shown = |handle| model.id(handle).map(V::shows);
        let (expected, other_expected) = (shown(probe), shown(other));
        assert_eq!(container.get(probe).map(V::id), expected);
        assert_eq!(container.get_mut(probe).map(|value| value.id()), expected);
        assert_eq!(container.try_get(probe).ok().map(V::id), expected);
        assert_eq!(container.try_get_mut(probe).ok().map(|value| value.id()), expected);
        assert_eq!(container.contains_key(probe), expected.is_some());
        let both = container.get_disjoint_mut([probe, other]).map(|[a, b]| (a.id(), b.id()));
        assert_eq!(both, expected.zip(other_expected).filter(|_| probe != other));
        let in_slot = entries.iter().copied().find(|entry| entry.0.index() == probe.index());
        assert_eq!(container.get_by_index(probe.index()).map(|(h, v)| (h, v.id())), in_slot);
        assert_eq!(container.get_by_index_mut(probe.index()).map(|(h, v)| (h, v.id())), in_slot);

        match op.how % 8 {
            0 => assert_walks(container.iter_mut().map(|(h, v)| (h, v.id())), &entries, !op.n),
            1 => {
                assert!(container.keys().eq(model.live.keys().copied()));
                assert!(container.values().map(V::id).eq(ids()));
            }
            2 => assert!(container.values_mut().rev().map(|value| value.id()).eq(ids().rev())),
            3 => {
                let runs = entries.chunk_by(|a, b| a.0.index() + 1 == b.0.index());
                assert!(container.runs().map(<[V]>::len).eq(runs.map(<[_]>::len)));
                assert!(container.runs_mut().flatten().map(|value| value.id()).eq(ids()));
            }
            4 => {
                let mut cursor = container.cursor();
                let steps = std::iter::from_fn(|| container.step(&mut cursor));
                assert!(steps.eq(model.live.keys().copied()));
            }
            5 => {
                let found = container.get_many(&model.history).map(|value| value.map(V::id));
                assert!(found.eq(model.history.iter().map(|&handle| shown(handle))));
            }
            _ => {
                let mut live = bitvec![0; container.live_bits().len()];
                entries.iter().for_each(|entry| live.set(entry.0.index(), true));
                assert_eq!(container.live_bits(), live);
                let mask = super::reads::mask(op);
                let mask = &mask[3..];
                let in_mask = |&slot: &usize| mask.get(slot).is_some_and(|bit| *bit);
                let selected = || live.iter_ones().filter(in_mask);
                assert!(container.iter_masked(mask).map(|(h, _)| h.index()).eq(selected()));
                assert!(container.iter_masked_mut(mask).map(|(h, _)| h.index()).eq(selected()));
            }
        }
    }};
}

pub(super) use check_reads;

/// Use it from bit 3 on, so that its words do not line up with the container's.
pub fn mask(op: super::script::Op) -> bitvec::vec::BitVec<u8> {
    (0..3 + usize::from(op.how)).map(|bit| op.selects(bit.wrapping_sub(3))).collect()
}
