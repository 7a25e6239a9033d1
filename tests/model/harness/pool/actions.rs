//! What a pool's scripts can do.

use super::super::copies::{CopyBy, Wear};
use super::super::dice::{Dice, Mask, Selection, Target, Targets};
use super::super::script::Verb;

pub type Weights = &'static [u32];

const ONE_KIND: Weights = &[1];

/// Several share a length, so that `set_weights` often fits the recipe.
const WEIGHTS: [Weights; 12] = [
    ONE_KIND,
    &[],
    &[1, 1],
    &[999, 1],
    &[0, 0],
    &[2, 0, 1],
    &[70, 25, 5],
    &[0, 0, 4],
    &[3, 3, 3],
    &[u32::MAX, u32::MAX - 1, 1],
    &[1, 2, 3, 4, 5],
    &[1300, 0, 7, 101, 0],
];

/// How a pool is made.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub weights: Weights,
    pub pooled: bool,
    pub prewarmed: usize,
    pub at_limit: Option<AtLimit>,
    /// How far the limit is above the objects built at the start.
    pub headroom: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum AtLimit {
    Fail,
    Recycle,
}

impl Settings {
    pub const EMPTY: Self =
        Self { weights: ONE_KIND, pooled: true, prewarmed: 0, at_limit: None, headroom: 0 };

    pub fn new(dice: &mut Dice) -> Self {
        Self {
            weights: if dice.one_in(2) { ONE_KIND } else { dice.choose(&WEIGHTS) },
            pooled: !dice.one_in(7),
            prewarmed: usize::max(dice.count(), dice.count()),
            at_limit: dice.choose(&[None, None, Some(AtLimit::Fail), Some(AtLimit::Recycle)]),
            headroom: dice.choose(&[0, 0, 1, 5, 15, 70]),
        }
    }
}

/// Which method acquires.
#[derive(Clone, Copy, Debug)]
pub enum Order {
    Packed,
    RoundRobin,
    Kind(usize),
    /// The dice answer the pool's questions.
    Random(Dice),
}

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Acquire(Order),
    /// Enough single acquires to fill a pool, go round it or show its odds.
    AcquireRepeatedly(Order, usize),
    /// A random pick with an answer that is out of range.
    PickBadly {
        draws_kind_well: bool,
    },
    AcquireMany(usize),
    Release(Target),
    ReleaseMany(Targets),
    /// `retain`, rejecting the selection.
    Reject(Selection),
    RecallMasked(Mask),
    RecallAll,
    RecallWith,
    Clear,
    Prewarm(usize),
    Trim {
        keep_idle: usize,
    },
    WithLimit(usize),
    WithRecycling(usize),
    WithoutRecycling,
    /// The next pool comes with some live objects of its own.
    Rebuild {
        next: Settings,
        live: usize,
    },
    ReleaseAfter(Target, u32),
    /// Gives each a timer of up to this many ticks, through `try_release_after`.
    ReleaseEachWithin(Targets, u32),
    CancelRelease(Target),
    TickBy(u32),
    TickWith(u32),
    SetWeights(Weights),
    /// Changes the weights through `recipe_mut`, which may add or take away kinds.
    EditRecipe(Weights),
    Copy(CopyBy),
    Wear(Wear),
}

impl Action {
    pub fn new(verb: Verb, dice: &mut Dice) -> Self {
        use {Action::*, Order::*};
        let (count, target, kind) = (dice.count(), dice.target(), dice.choose(&[0, 0, 1, 2, 4, 5]));
        let random = Random(*dice);
        let order = dice.choose(&[Packed, Packed, RoundRobin, RoundRobin, Kind(kind), random]);
        let long = dice.choose(&[17, 300, 70_000, u32::MAX - 1, u32::MAX]);
        let ticks = dice.choose(&[0, 1, 1, 2, 3, 5, long]);
        let choices: &[Self] = match verb {
            Verb::Spawn if dice.one_in(30) => &[PickBadly { draws_kind_well: dice.one_in(2) }],
            Verb::Spawn => &[Acquire(order)],
            Verb::SpawnMany => &[AcquireMany(count), AcquireRepeatedly(order, count)],
            Verb::End => &[Release(target)],
            Verb::EndMany => &[ReleaseMany(dice.targets())],
            Verb::Filter => &[Reject(dice.selection()), RecallMasked(dice.mask())],
            Verb::EndAll => &[RecallAll, RecallAll, RecallAll, RecallWith, Clear],
            Verb::Resize if dice.one_in(4) => {
                &[WithLimit(count), WithRecycling(count), WithoutRecycling]
            }
            Verb::Resize => &[Prewarm(count), Trim { keep_idle: count }],
            Verb::Replace => &[Rebuild { next: Settings::new(dice), live: dice.below(3) }],
            Verb::Special => &[
                ReleaseAfter(target, ticks),
                ReleaseAfter(target, ticks),
                ReleaseEachWithin(dice.targets(), ticks),
                CancelRelease(target),
                TickBy(ticks),
                TickWith(ticks),
            ],
            Verb::Adjust => {
                let weights = dice.choose(&WEIGHTS);
                &[SetWeights(weights), SetWeights(weights), EditRecipe(weights)]
            }
            Verb::Copy => &[Copy(CopyBy::new(dice))],
            Verb::Wear => &[Wear(self::Wear::new(dice))],
        };
        dice.choose(choices)
    }
}
