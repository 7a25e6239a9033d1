//! What a manager's scripts can do.

use super::super::copies::{CopyBy, Wear};
use super::super::dice::{Dice, Selection, Target};
use super::super::script::Verb;

pub type Name = &'static str;

/// The name whose loaded prefab is unpooled.
pub const UNPOOLED: Name = "unpooled";

pub const NAMES: [Name; 5] = ["a/bat", "b/bat", "bat", "", UNPOOLED];

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Acquire {
        name: Name,
        method: Method,
        by_id: bool,
        times: usize,
    },
    Release(Target),
    /// `retain`, rejecting the selection.
    Reject(Selection),
    RejectIn(Name, Selection),
    Recall(Name),
    RecallAll,
    RecallWith,
    Clear,
    /// The next pool has two kinds.
    Rebuild {
        name: Name,
        prewarmed: usize,
    },
    /// Goes through `pools_mut`.
    TrimEach {
        keep_idle: usize,
    },
    Register(Name),
    Remove(Name),
    EditPrefab {
        name: Name,
        kind: usize,
        shows: u32,
    },
    ReleaseAfter(Target, u32),
    CancelRelease(Target),
    Tick,
    TickWith(u32),
    Copy(CopyBy),
    Wear(Wear),
}

#[derive(Clone, Copy, Debug)]
pub enum Method {
    Packed,
    RoundRobin,
    Random(u32),
    Kind(usize),
    Instantiate { load_fails: bool },
}

impl Action {
    pub fn new(verb: Verb, dice: &mut Dice) -> Self {
        use Action::*;
        let (name, target, count) = (dice.choose(&NAMES), dice.target(), dice.count());
        let (kind, ticks) = (dice.below(3), dice.below(4) as u32);
        let methods = [
            Method::Packed,
            Method::RoundRobin,
            Method::Random(dice.number()),
            Method::Kind(kind),
            Method::Instantiate { load_fails: true },
            Method::Instantiate { load_fails: false },
            Method::Instantiate { load_fails: false },
        ];
        let (method, by_id) = (dice.choose(&methods), dice.one_in(2));
        let choices: &[Self] = match verb {
            Verb::Spawn => &[Acquire { name, method, by_id, times: 1 }],
            Verb::SpawnMany => &[Acquire { name, method, by_id, times: count }],
            Verb::End | Verb::EndMany => &[Release(target)],
            Verb::Filter => &[Reject(dice.selection()), RejectIn(name, dice.selection())],
            Verb::EndAll => &[Recall(name), Recall(name), RecallAll, RecallWith, Clear],
            Verb::Resize => &[Rebuild { name, prewarmed: count }, TrimEach { keep_idle: count }],
            Verb::Replace => &[Register(name), Remove(name)],
            Verb::Special => &[
                ReleaseAfter(target, ticks),
                ReleaseAfter(target, ticks),
                CancelRelease(target),
                Tick,
                TickWith(ticks),
            ],
            Verb::Adjust => &[EditPrefab { name, kind, shows: dice.below(100) as u32 }],
            Verb::Copy => &[Copy(CopyBy::new(dice))],
            Verb::Wear => &[Wear(self::Wear::new(dice))],
        };
        dice.choose(choices)
    }
}
