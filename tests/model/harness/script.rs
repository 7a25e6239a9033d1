//! A script: what it runs on, and a verb for each step.

use super::dice::{Dice, LARGE_BATCH, SMALL_BATCH};

/// A family of actions. Each container's `actions.rs` says what it means there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// Start one life.
    Spawn,
    SpawnMany,
    /// End one life, or try to with a bad handle.
    End,
    EndMany,
    /// End the lives that a predicate or mask selects.
    Filter,
    EndAll,
    /// Reserve, shrink, prewarm, trim, change a limit or capacity.
    Resize,
    /// Map, rebuild, reload, register or remove a pool.
    Replace,
    /// Whatever only one container has: detaching, timers, joins, tickets.
    Special,
    /// Change weights or prefabs, or update a mirror.
    Adjust,
    /// Carry on with a clone or a loaded save. This must change nothing.
    Copy,
    /// Bring generations close to retirement.
    Wear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Do(Verb),
    /// Make user code panic during the next action.
    ArmPanic,
}

/// Each step, and how often it comes.
const STEPS: [(Step, usize); 13] = [
    (Step::Do(Verb::Spawn), 5),
    (Step::Do(Verb::SpawnMany), 2),
    (Step::Do(Verb::End), 3),
    (Step::Do(Verb::EndMany), 1),
    (Step::Do(Verb::Filter), 1),
    (Step::Do(Verb::EndAll), 1),
    (Step::Do(Verb::Resize), 2),
    (Step::Do(Verb::Replace), 1),
    (Step::Do(Verb::Special), 4),
    (Step::Do(Verb::Adjust), 2),
    (Step::Do(Verb::Copy), 2),
    (Step::Do(Verb::Wear), 1),
    (Step::ArmPanic, 4),
];

/// For the entry points that cover several containers.
#[derive(Clone, Copy, Debug)]
pub enum Container {
    Arena,
    Pool,
    Table,
    Manager,
    Scenes,
}

#[derive(Clone, Copy, Debug)]
pub enum ValueType {
    Plain,
    Heap,
    ZeroSized,
    Aligned,
}

/// Whether recipes have a release hook.
#[derive(Clone, Copy, Debug)]
pub enum Variant {
    Unhooked,
    Hooked,
}

const HEADER_BYTES: usize = 4;
const STEP_BYTES: usize = 4;

/// One script in this many has large batches.
const LARGE_ONE_IN: usize = 24;

/// Large scripts are cut short, because every check reads every slot.
const LARGE_SCRIPT_STEPS: usize = 40;

pub struct Script {
    pub container: Container,
    pub value_type: ValueType,
    pub variant: Variant,
    /// For the container's own settings.
    pub settings: Dice,
    /// Each step, with the dice for its details.
    pub steps: Vec<(Step, Dice)>,
}

impl Script {
    pub fn new(bytes: &[u8]) -> Self {
        let (header, body) = bytes.split_at(bytes.len().min(HEADER_BYTES));
        let mut dice = Dice::new(header, SMALL_BATCH);
        let (largest_batch, most_steps) = match dice.one_in(LARGE_ONE_IN) {
            true => (LARGE_BATCH, LARGE_SCRIPT_STEPS),
            false => (SMALL_BATCH, usize::MAX),
        };
        // Each script leaves out its own set of steps, so that none keeps masking a fault.
        let allowed: Vec<Step> = (STEPS.into_iter())
            .filter(|&(step, _)| step == Step::Do(Verb::Spawn) || !dice.one_in(4))
            .flat_map(|(step, times)| std::iter::repeat_n(step, times))
            .collect();
        let steps = body.chunks_exact(STEP_BYTES).take(most_steps).map(|bytes| {
            (allowed[usize::from(bytes[0]) % allowed.len()], Dice::new(&bytes[1..], largest_batch))
        });
        use Container::*;
        Self {
            container: dice.choose(&[Arena, Arena, Pool, Pool, Pool, Table, Manager, Scenes]),
            value_type: dice.choose(&[
                ValueType::Plain,
                ValueType::Heap,
                ValueType::ZeroSized,
                ValueType::Aligned,
            ]),
            variant: dice.choose(&[Variant::Unhooked, Variant::Hooked]),
            settings: Dice::new(&dice.number().to_le_bytes(), largest_batch),
            steps: steps.collect(),
        }
    }

    /// The steps without the panics.
    pub fn verbs(&self) -> impl Iterator<Item = (Verb, Dice)> {
        self.steps.iter().filter_map(|&(step, dice)| match step {
            Step::Do(verb) => Some((verb, dice)),
            Step::ArmPanic => None,
        })
    }
}
