//! Runs a script of actions against a container and a plain model, and compares the two after
//! every step. Each entry point turns any bytes into a script.
//!
//! Each container's `actions.rs` lists what its scripts can do.

mod arena;
mod copies;
mod dice;
mod ledger;
mod lives;
mod manager;
mod pool;
mod reads;
mod recipe_log;
mod runner;
mod saves;
mod scenes;
mod script;
mod table;
mod values;

use manager::Reporting;
use runner::{run, run_beside, run_with_panics};
use script::{Container, Script, ValueType, Variant};
use spawnpool::Prefab;
use values::{Aligned, Heap, Plain, ZeroSized};

/// Evaluates `$work` with `$value` set to the value type that the script asks for.
macro_rules! with_value_type {
    ($script:expr, $value:ident => $work:expr) => {
        match $script.value_type {
            ValueType::Plain => with_type!($value = Plain => $work),
            ValueType::Heap => with_type!($value = Heap => $work),
            ValueType::ZeroSized => with_type!($value = ZeroSized => $work),
            ValueType::Aligned => with_type!($value = Aligned => $work),
        }
    };
}

macro_rules! with_type {
    ($alias:ident = $type:ty => $work:expr) => {{
        type $alias = $type;
        $work
    }};
}

/// Each value type meets both settings of each recipe flag. All 16 would double the build time.
macro_rules! with_pool_type {
    ($script:expr, $pool:ident => $work:expr) => {{
        use {ValueType as Of, Variant::*, pool::Checked};
        match ($script.value_type, $script.variant) {
            (Of::Plain, Unhooked) => with_type!($pool = Checked<Plain, false, true> => $work),
            (Of::Plain, Hooked) => with_type!($pool = Checked<Plain, true, false> => $work),
            (Of::Heap, Unhooked) => with_type!($pool = Checked<Heap, false, false> => $work),
            (Of::Heap, Hooked) => with_type!($pool = Checked<Heap, true, true> => $work),
            (Of::ZeroSized, Unhooked) => {
                with_type!($pool = Checked<ZeroSized, false, true> => $work)
            }
            (Of::ZeroSized, Hooked) => with_type!($pool = Checked<ZeroSized, true, false> => $work),
            (Of::Aligned, Unhooked) => with_type!($pool = Checked<Aligned, false, false> => $work),
            (Of::Aligned, Hooked) => with_type!($pool = Checked<Aligned, true, true> => $work),
        }
    }};
}

macro_rules! with_manager_type {
    ($script:expr, $manager:ident => $work:expr) => {
        match $script.variant {
            Variant::Hooked => {
                with_type!($manager = manager::Checked<Heap, Reporting<Heap>> => $work)
            }
            Variant::Unhooked => with_value_type!($script, V => {
                with_type!($manager = manager::Checked<V, Prefab<V>> => $work)
            }),
        }
    };
}

pub fn arena(bytes: &[u8]) {
    let script = &Script::new(bytes);
    with_value_type!(script, V => run_beside::<arena::Checked<V>, arena::Checked<Plain>>(script));
}

pub fn pool(bytes: &[u8]) {
    let script = &Script::new(bytes);
    with_pool_type!(script, P => run_beside::<P, pool::Checked<Plain, false, true>>(script));
}

pub fn table(bytes: &[u8]) {
    let script = &Script::new(bytes);
    with_value_type!(script, V => run::<table::Checked<V>>(script));
}

pub fn manager(bytes: &[u8]) {
    let script = &Script::new(bytes);
    with_manager_type!(script, M => run::<M>(script));
}

pub fn scenes(bytes: &[u8]) {
    run::<scenes::Checked>(&Script::new(bytes));
}

pub fn panics(bytes: &[u8]) {
    let script = &Script::new(bytes);
    match script.container {
        Container::Arena => {
            with_value_type!(script, V => run_with_panics::<arena::Checked<V>>(script))
        }
        Container::Pool => with_pool_type!(script, P => run_with_panics::<P>(script)),
        Container::Table => {
            with_value_type!(script, V => run_with_panics::<table::Checked<V>>(script))
        }
        Container::Manager => with_manager_type!(script, M => run_with_panics::<M>(script)),
        Container::Scenes => run_with_panics::<scenes::Checked>(script),
    }
}

pub fn saves(bytes: &[u8]) {
    saves::load_arbitrary(bytes);
    saves::load_damaged(bytes);
    ledger::assert_empty();
}
