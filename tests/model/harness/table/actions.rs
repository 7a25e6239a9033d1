//! What a side table's scripts can do.

use super::super::copies::CopyBy;
use super::super::dice::{Dice, Selection, Target, Targets};
use super::super::script::Verb;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    Insert(Target),
    Entry(Target, EntryUse),
    Extend(Targets),
    /// Replaces the table with one collected from its `IntoIter`.
    Recollect,
    Remove(Target),
    /// `retain`, rejecting the selection.
    Reject(Selection),
    Clear,
    Drain(Dice),
    /// Drops a drain after one entry.
    DropDrain,
    SetCapacity(usize),
    /// Both owners end the selected lives and start some more. The arena detaches one.
    TurnOver {
        ending: Selection,
        starting: usize,
        detaching: Target,
    },
    /// Both owners end every life.
    EmptyOwners,
    Join(Owner, Join),
    Prune(Owner),
    Copy(CopyBy),
}

#[derive(Clone, Copy, Debug)]
pub enum EntryUse {
    OrInsert,
    OrInsertWith,
    AndModify,
    /// Matches on the entry, and inserts through either variant.
    Insert,
    Remove,
    RemoveEntry,
}

/// The container that a table is joined with.
#[derive(Clone, Copy, Debug)]
pub enum Owner {
    Arena,
    Pool,
}

/// Which sides of a join are mutable.
#[derive(Clone, Copy, Debug)]
pub enum Join {
    Neither,
    Owner,
    Table,
    Both,
}

impl Action {
    pub fn new(verb: Verb, dice: &mut Dice) -> Self {
        use Action::*;
        let (target, owner) = (dice.target(), dice.choose(&[Owner::Arena, Owner::Pool]));
        let turn_over =
            TurnOver { ending: dice.selection(), starting: dice.count(), detaching: target };
        let choices: &[Self] = match verb {
            Verb::Spawn => {
                use EntryUse as Use;
                let uses = [Use::OrInsert, Use::OrInsertWith, Use::AndModify, Use::Insert];
                &[Insert(target), Entry(target, dice.choose(&uses))]
            }
            Verb::SpawnMany => &[Extend(dice.targets())],
            Verb::End => &[
                Remove(target),
                Entry(target, EntryUse::Remove),
                Entry(target, EntryUse::RemoveEntry),
            ],
            Verb::EndMany => &[Prune(owner)],
            Verb::Filter => &[Reject(dice.selection())],
            Verb::EndAll => &[Clear, Drain(*dice), DropDrain, EmptyOwners],
            Verb::Resize => &[SetCapacity(dice.count())],
            Verb::Replace => &[Recollect],
            Verb::Special => {
                use self::Join as Mutable;
                let sides = [Mutable::Neither, Mutable::Owner, Mutable::Table, Mutable::Both];
                &[Join(owner, dice.choose(&sides))]
            }
            Verb::Adjust | Verb::Wear => &[turn_over],
            Verb::Copy => &[Copy(CopyBy::new(dice))],
        };
        dice.choose(choices)
    }
}
