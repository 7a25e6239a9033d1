//! Runs a script of operations against a container and a plain model, and compares the two after
//! every step. Each entry point turns any bytes into a script.

mod arena;
mod manager;
mod model;
mod pool;
mod reads;
mod saves;
mod scenes;
mod script;
mod values;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use script::{Op, Script, Verb};
use serde::Serialize;
use serde::de::DeserializeOwned;
use values::{Aligned, Heap, Injected, Plain, Value, ZeroSized, ledger};

/// A container beside its model.
trait Subject {
    fn new(setup: u8) -> Self;
    fn step(&mut self, op: Op);
    /// Reads everything, and compares it with the model.
    fn check(&mut self, op: Op);
    /// Brings the model up to date after a panic, checking that nothing stale came back.
    fn recover(&mut self);
    /// What must not depend on reads, clones, saves or loads.
    fn outcome(&self) -> Vec<u8>;
}

/// Runs the script twice: once with its copies and a check after each step, once with neither.
/// Both must end the same.
fn run<S: Subject>(script: &Script) -> Vec<u8> {
    let mut undisturbed = S::new(script.setup);
    let ops = script.ops().filter(|op| op.verb != Verb::Arm);
    ops.clone().filter(|op| op.verb != Verb::Copy).for_each(|op| undisturbed.step(op));
    let outcome = undisturbed.outcome();
    drop(undisturbed);
    ledger::assert_empty();

    let mut subject = S::new(script.setup);
    for op in ops {
        subject.step(op);
        subject.check(op);
    }
    assert_eq!(subject.outcome(), outcome, "a read, clone or save changed what came after");
    drop(subject);
    ledger::assert_empty();
    outcome
}

fn run_with_panics<S: Subject>(script: &Script) {
    let mut subject = S::new(script.setup);
    let mut fuse = None;
    for op in script.ops() {
        if op.verb == Verb::Arm {
            fuse = Some(u32::from(op.n) % if op.how % 4 == 0 { 200 } else { 6 });
            continue;
        }
        if panics_within(fuse.take(), || subject.step(op)) {
            subject.recover();
        }
        subject.check(op);
    }
    panics_within(Some(u32::from(script.setup % 8)), || drop(subject));
    ledger::assert_empty();
}

fn panics_within(fuse: Option<u32>, work: impl FnOnce()) -> bool {
    ledger::arm(fuse);
    let result = catch_unwind(AssertUnwindSafe(work));
    ledger::arm(None);
    match result {
        Ok(()) => false,
        Err(payload) if payload.is::<Injected>() => true,
        Err(payload) => resume_unwind(payload),
    }
}

/// Calls `$run::<$subject>` with `V` set to the value type that the script asks for.
macro_rules! with_value_type {
    ($script:expr, $run:ident::<$subject:ty>) => {
        match $script.value_type % 4 {
            0 => with_value_type!(Plain, $script, $run, $subject),
            1 => with_value_type!(Heap, $script, $run, $subject),
            2 => with_value_type!(ZeroSized, $script, $run, $subject),
            _ => with_value_type!(Aligned, $script, $run, $subject),
        }
    };
    ($value:ty, $script:expr, $run:ident, $subject:ty) => {{
        type V = $value;
        $run::<$subject>($script);
    }};
}

pub fn arena(bytes: &[u8]) {
    with_value_type!(&Script::new(bytes), run::<arena::Checked<V>>);
}

pub fn pool(bytes: &[u8]) {
    let script = &Script::new(bytes);
    match script.container % 3 {
        0 => with_value_type!(script, run::<pool::Checked<V, true>>),
        _ => with_value_type!(script, run::<pool::Checked<V, false>>),
    }
}

pub fn manager(bytes: &[u8]) {
    with_value_type!(&Script::new(bytes), run::<manager::Checked<V>>);
}

pub fn scenes(bytes: &[u8]) {
    run::<scenes::Checked>(&Script::new(bytes));
}

pub fn panics(bytes: &[u8]) {
    let script = &Script::new(bytes);
    match script.container % 5 {
        0 => with_value_type!(script, run_with_panics::<arena::Checked<V>>),
        1 => with_value_type!(script, run_with_panics::<pool::Checked<V, true>>),
        2 => with_value_type!(script, run_with_panics::<pool::Checked<V, false>>),
        3 => with_value_type!(script, run_with_panics::<manager::Checked<V>>),
        _ => run_with_panics::<scenes::Checked>(script),
    }
}

pub fn saves(bytes: &[u8]) {
    saves::load_arbitrary(bytes);
    saves::load_mutated(bytes);
    ledger::assert_empty();
}

/// Replaces `container` with a copy made one of four ways. `spare` keeps an older state, for
/// `clone_from` to overwrite.
fn swap_for_copy<C: Clone + Serialize + DeserializeOwned>(
    container: &mut C,
    spare: &mut C,
    how: u8,
) {
    match how % 5 {
        0 => *spare = container.clone(),
        1 => *spare = serde_json::from_value(serde_json::to_value(&*container).unwrap()).unwrap(),
        2 => *spare = postcard::from_bytes(&postcard::to_stdvec(container).unwrap()).unwrap(),
        _ => spare.clone_from(container),
    }
    std::mem::swap(container, spare);
}

/// Edits a save so that slots which are not live have 0 to 3 lives left.
fn worn<C: Serialize + DeserializeOwned>(container: &C, op: Op) -> C {
    fn wear(json: &mut serde_json::Value, op: Op) {
        if let Some(generations) = json.get_mut("generations").and_then(|list| list.as_array_mut())
        {
            for (slot, generation) in generations.iter_mut().enumerate() {
                let (old, slot) = (generation.as_u64().unwrap(), slot as u64);
                if old % 2 == 0 && (slot + u64::from(op.n)) % (1 + u64::from(op.how % 7)) == 0 {
                    *generation = old.max((1 << 31) - 2 * ((slot + u64::from(op.how)) % 4)).into();
                }
            }
        }
        match json {
            serde_json::Value::Array(items) => items.iter_mut().for_each(|item| wear(item, op)),
            serde_json::Value::Object(fields) => {
                fields.values_mut().for_each(|field| wear(field, op))
            }
            _ => {}
        }
    }
    let mut json = serde_json::to_value(container).unwrap();
    wear(&mut json, op);
    serde_json::from_value(json).unwrap()
}

/// Checks that exactly `held` values of type `V` exist: none leaked, none dropped early.
fn assert_holds<V: Value>(held: usize) {
    assert_eq!(ledger::alive(), if V::COUNTED { held } else { 0 }, "values alive");
}
