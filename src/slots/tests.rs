//! What the containers cannot show: shortcuts that change only the speed, and bounds that their
//! callers happen not to need.

use alloc::vec::Vec;

use super::walk::lifeless_lead;
use super::{Reuse, Slots};
use crate::handle::MAX_SLOTS;

fn slots_with_live(count: usize, is_live: impl Fn(usize) -> bool) -> Slots {
    let mut slots = Slots::new();
    slots.try_extend_to(count).unwrap();
    slots.open(0..count);
    assert_eq!(slots.start_many(count, |_| {}), count);
    let ending: Vec<u32> = (0..count as u32).filter(|&slot| !is_live(slot as usize)).collect();
    slots.release_all(&ending, Reuse::Hand);
    slots.empty_hand();
    slots
}

#[test]
fn searches_stop_at_their_bound_in_any_word() {
    let slots = slots_with_live(400, |slot| slot % 2 == 0);
    for end in 2..400 {
        assert_eq!(slots.last_live_before(end), Some((end - 1) / 2 * 2));
        assert_eq!(slots.idle_slots(end).count(), end / 2);
    }
    assert_eq!(slots.idle_slots(MAX_SLOTS).count(), 200);
}

#[test]
fn empty_words_are_skipped_in_whole_stretches() {
    let slots = slots_with_live(64 * 60, |slot| slot == 64 * 50);
    assert_eq!(lifeless_lead(&slots.words), 48);
    assert_eq!(slots.live_words().seek(0), Some((50, 1)));
}

#[test]
fn slots_without_a_gap_are_known_to_be_packed() {
    let is_packed = |slots: Slots| slots.live_words().is_packed(slots.live_len());
    assert!(is_packed(slots_with_live(200, |slot| slot < 195)));
    assert!(!is_packed(slots_with_live(200, |slot| slot != 7)));
}

#[cfg(feature = "rayon")]
#[test]
fn a_walk_splits_by_live_count_down_to_one_word() {
    let slots = slots_with_live(10_000, |slot| (1..256).contains(&slot));
    let mut lower = slots.live_slots();
    for (upper_start, upper_end) in [(128, 256), (64, 128)] {
        let upper = lower.split_off().unwrap();
        assert_eq!(
            [lower.size_hint().0, upper.size_hint().0],
            [upper_start - 1, upper_end - upper_start]
        );
        assert!(upper.eq(upper_start..upper_end));
    }
    assert!(lower.split_off().is_none() && lower.eq(1..64));
}
