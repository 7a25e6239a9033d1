//! What an arena's scripts can do.

use super::super::copies::{CopyBy, Wear};
use super::super::dice::{Dice, Mask, Selection, Target, Targets};
use super::super::script::Verb;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Insert,
    TryInsert,
    InsertWithKey,
    /// `try_insert_with_key`, with a closure that fails.
    FailToInsert,
    InsertMany(usize),
    Extend(usize),
    Remove(Place),
    RemoveMany(Targets),
    /// `retain`, rejecting the selection.
    Reject(Selection),
    RemoveMasked(Mask),
    ExtractIf {
        selection: Selection,
        at_most: usize,
    },
    Clear,
    Drain(Dice),
    /// Takes a value from each end of a drain, and forgets it.
    ForgetDrain,
    /// Walks a clone's `IntoIter` and a clone of that, then drops a drain after one value.
    IntoIterThenDropDrain(Dice),
    Reserve(usize),
    Shrink,
    Map,
    Invalidate(Place),
    TryInvalidate(Place),
    Detach(Target),
    Reattach(Place),
    ReserveKey,
    InsertAt(Place),
    /// Brings the mirror up to date. It may leave ended lives for `insert_at` to replace.
    UpdateMirror {
        removes_ended: bool,
    },
    ShrinkMirror,
    Copy(CopyBy),
    CopyMirror(CopyBy),
    Wear(Wear),
}

/// A handle in any of the states that an arena tells apart.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    Target(Target),
    /// By position among the detached handles.
    Detached(usize),
    /// A life that comes some way after the last one that the slot is known to have had.
    Future {
        slot: usize,
        lives_ahead: u32,
    },
    Null,
    TooFar,
}

impl Place {
    fn new(dice: &mut Dice) -> Self {
        let (target, detached) = (Self::Target(dice.target()), Self::Detached(dice.below(1000)));
        let future = Self::Future { slot: dice.count(), lives_ahead: dice.choose(&[1, 1, 2, 40]) };
        let refused = dice.choose(&[Self::Null, Self::TooFar]);
        dice.choose(&[target, target, target, target, detached, future, future, refused])
    }
}

impl Action {
    pub fn new(verb: Verb, dice: &mut Dice) -> Self {
        use Action::*;
        let (count, place, selection) = (dice.count(), Place::new(dice), dice.selection());
        let choices: &[Self] = match verb {
            Verb::Spawn => &[Insert, Insert, Insert, TryInsert, InsertWithKey, FailToInsert],
            Verb::SpawnMany => &[InsertMany(count), InsertMany(count), Extend(count)],
            Verb::End => &[Remove(place)],
            Verb::EndMany => &[RemoveMany(dice.targets())],
            Verb::Filter => &[
                Reject(selection),
                Reject(selection),
                RemoveMasked(dice.mask()),
                ExtractIf { selection, at_most: count },
            ],
            Verb::EndAll => {
                &[Clear, Clear, Drain(*dice), ForgetDrain, IntoIterThenDropDrain(*dice)]
            }
            Verb::Resize => &[Reserve(count), Shrink],
            Verb::Replace => &[Map, Invalidate(place), TryInvalidate(place)],
            Verb::Special => &[
                Detach(dice.target()),
                Reattach(Place::Detached(count)),
                ReserveKey,
                InsertAt(place),
                InsertAt(place),
            ],
            Verb::Adjust => &[
                UpdateMirror { removes_ended: true },
                UpdateMirror { removes_ended: false },
                ShrinkMirror,
            ],
            Verb::Copy => {
                let by = CopyBy::new(dice);
                &[Copy(by), Copy(by), CopyMirror(by)]
            }
            Verb::Wear => &[Wear(self::Wear::new(dice))],
        };
        dice.choose(choices)
    }
}
