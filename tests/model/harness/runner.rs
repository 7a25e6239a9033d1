//! The ways to run a script.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::dice::Dice;
use super::ledger::{self, Injected};
use super::recipe_log;
use super::script::{Script, Step, Verb};

/// A container beside its model.
pub trait Subject {
    type Action: Copy + Debug;

    fn new(settings: Dice) -> Self;
    fn action(verb: Verb, dice: &mut Dice) -> Self::Action;
    fn step(&mut self, action: Self::Action);
    /// Reads everything, and compares it with the model.
    fn check(&mut self, dice: &mut Dice);
    /// Brings the model up to date after a panic, checking that nothing stale came back.
    fn recover(&mut self);
    /// What must not depend on reads, clones, saves or loads. It begins with the container's save.
    fn outcome(&self) -> Vec<u8>;
}

/// How a subject carries out an action on many objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    Batched,
    Single,
}

/// A subject whose handles must depend neither on its value type nor on batching.
pub trait Batching: Subject {
    fn set_calls(&mut self, calls: Calls);
    /// The index and generation of every handle so far.
    fn issued(&self) -> Vec<(usize, u32)>;
}

/// Runs the script with no copies, checks or panics.
pub fn play<S: Subject>(mut subject: S, script: &Script) -> S {
    for (verb, mut dice) in script.verbs().filter(|&(verb, _)| verb != Verb::Copy) {
        let action = S::action(verb, &mut dice);
        naming_failure(action, || subject.step(action));
    }
    subject
}

/// Runs the script twice: once with its copies and a check after each step, once with neither.
/// Both must end the same.
pub fn run<S: Subject>(script: &Script) {
    run_and_read::<S, ()>(script, |_| ());
}

/// Like `run`, and then `Twin` must get the same handles from single calls.
pub fn run_beside<S: Batching, Twin: Batching>(script: &Script) {
    let issued = run_and_read(script, S::issued);
    let mut twin = Twin::new(script.settings);
    twin.set_calls(Calls::Single);
    let twin_issued = play(twin, script).issued();
    let difference = issued.iter().zip(&twin_issued).find(|(batched, single)| batched != single);
    assert_eq!(difference, None, "handles depend on the value type or on batching");
    assert_eq!(issued.len(), twin_issued.len());
}

fn run_and_read<S: Subject, T>(script: &Script, read: fn(&S) -> T) -> T {
    let undisturbed = play(S::new(script.settings), script);
    let (outcome, reading) = (undisturbed.outcome(), read(&undisturbed));
    finish(undisturbed, None);

    let mut subject = S::new(script.settings);
    for (verb, mut dice) in script.verbs() {
        let action = S::action(verb, &mut dice);
        naming_failure(action, || {
            subject.step(action);
            subject.check(&mut dice);
        });
    }
    assert!(subject.outcome() == outcome, "a read, clone or save changed what came after");
    finish(subject, None);
    reading
}

pub fn run_with_panics<S: Subject>(script: &Script) {
    let mut subject = S::new(script.settings);
    let mut fuse = None;
    for &(step, mut dice) in &script.steps {
        let Step::Do(verb) = step else {
            fuse = Some(dice.count());
            continue;
        };
        let action = S::action(verb, &mut dice);
        naming_failure(action, || {
            if panics_within(fuse.take(), || subject.step(action)) {
                subject.recover();
            }
            subject.check(&mut dice);
        });
    }
    finish(subject, Some({ script.settings }.below(8)));
}

fn finish(subject: impl Subject, fuse: Option<usize>) {
    recipe_log::take();
    panics_within(fuse, || drop(subject));
    assert!(recipe_log::take().has_no_hook(), "a drop ran a hook");
    ledger::assert_empty();
}

fn panics_within(fuse: Option<usize>, work: impl FnOnce()) -> bool {
    ledger::arm(fuse);
    let result = catch_unwind(AssertUnwindSafe(work));
    ledger::arm(None);
    match result {
        Ok(()) => false,
        Err(payload) if payload.is::<Injected>() => true,
        Err(payload) => resume_unwind(payload),
    }
}

fn naming_failure(action: impl Debug, work: impl FnOnce()) {
    if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
        eprintln!("the action was {action:?}");
        resume_unwind(payload);
    }
}
