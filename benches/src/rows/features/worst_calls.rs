//! The slowest single call of each feature, in a prewarmed pool of a million slots.

use std::hint::black_box;
use std::time::{Duration, Instant};

use rand::RngExt;
use spawnpool::{Handle, Pool, Prefab};

use super::{Object, mixed_pool, plain_pool, recycling_pool};
use crate::rows::{LARGE, WORST_CALL, label};
use crate::{Row, Timing, contender, one_to, seeded};

const SLOTS: usize = LARGE;
const ROUNDS: usize = 4;

/// Builds a pool and makes the same calls on it every time, timing those that its row is about.
type Scenario = fn(&mut Stopwatch);

const SCENARIOS: [(&str, Scenario); 15] = [
    ("`acquire`", |watch| fill_churn_and_recall(watch, plain_pool(SLOTS), acquire)),
    ("`acquire_next`", |watch| {
        fill_churn_and_recall(watch, plain_pool(SLOTS), |pool| pool.acquire_next().unwrap().0)
    }),
    ("`acquire` in a mix", |watch| fill_churn_and_recall(watch, mixed_pool(SLOTS), acquire)),
    ("`acquire_kind` after a recall, of a kind in the top slot", top_kind_after_a_recall),
    ("`acquire` with recycling on", recycling),
    ("`release` in an unpooled pool", unpooled_releases),
    ("the first `acquire_random`", first_pick),
    ("a later `acquire_random`", later_picks),
    ("`recall_all` after a random pick", recall_after_a_pick),
    ("the `acquire_random` after that recall", pick_after_a_recall),
    ("the first `release_after`", first_timer),
    ("a later `release_after`", later_timers),
    ("`tick` with little due", quiet_ticks),
    ("`tick` after a recall of every timer", tick_after_a_recall),
    ("the second `acquire` after a recall, trimmed to the two end slots", acquire_across_a_gap),
];

pub fn rows() -> Vec<Row> {
    let row = |(work, scenario)| Row {
        group: WORST_CALL,
        work: label(work, SLOTS, size_of::<Object>()),
        contenders: vec![contender("Pool", move || move || slowest_call(scenario))],
    };
    SCENARIOS.map(row).into()
}

/// Keeps each call's least time over the rounds. A call that is slow in itself is slow in every
/// round, while an interrupt strikes a different call each time.
#[derive(Default)]
struct Stopwatch {
    least: Vec<Duration>,
    calls_this_round: usize,
}

impl Stopwatch {
    fn time<R>(&mut self, pool: &mut Pool<Object>, call: impl FnOnce(&mut Pool<Object>) -> R) -> R {
        let start = Instant::now();
        let result = black_box(call(black_box(pool)));
        let time = start.elapsed();
        match self.least.get_mut(self.calls_this_round) {
            Some(least) => *least = time.min(*least),
            None => self.least.push(time),
        }
        self.calls_this_round += 1;
        result
    }
}

fn slowest_call(scenario: Scenario) -> Timing {
    let mut watch = Stopwatch::default();
    for _ in 0..ROUNDS {
        watch.calls_this_round = 0;
        scenario(&mut watch);
    }
    Timing { time: watch.least.into_iter().max().expect("a call was timed"), operations: 1 }
}

fn acquire(pool: &mut Pool<Object>) -> Handle<Object> {
    pool.acquire().unwrap().0
}

fn pick(pool: &mut Pool<Object>) -> Handle<Object> {
    pool.acquire_random(&mut seeded()).unwrap().0
}

fn with_live(count: usize) -> (Pool<Object>, Vec<Handle<Object>>) {
    let mut pool = plain_pool(SLOTS);
    let handles = (0..count).map(|_| acquire(&mut pool)).collect();
    (pool, handles)
}

/// While the pool is full, the one idle slot is anywhere, which is the longest search there is.
fn fill_and_churn(
    watch: &mut Stopwatch,
    pool: &mut Pool<Object>,
    mut acquire: impl FnMut(&mut Pool<Object>) -> Handle<Object>,
) {
    let mut rng = seeded();
    let mut handles: Vec<_> = (0..SLOTS).map(|_| watch.time(pool, &mut acquire)).collect();
    for _ in 0..SLOTS / 20 {
        let handle = &mut handles[rng.random_range(0..SLOTS)];
        pool.release(*handle);
        *handle = watch.time(pool, &mut acquire);
    }
}

fn fill_churn_and_recall(
    watch: &mut Stopwatch,
    mut pool: Pool<Object>,
    mut acquire: impl FnMut(&mut Pool<Object>) -> Handle<Object>,
) {
    fill_and_churn(watch, &mut pool, &mut acquire);
    pool.recall_all();
    for _ in 0..SLOTS / 20 {
        watch.time(&mut pool, &mut acquire);
    }
}

fn top_kind_after_a_recall(watch: &mut Stopwatch) {
    let mix = Prefab::weighted([(Object::default(), 1), (Object::default(), 0)]).unwrap();
    let mut pool = Pool::from_recipe(mix, SLOTS - 1);
    pool.acquire_many(SLOTS - 1, |_, _| {}).unwrap();
    pool.acquire_kind(1).unwrap();
    pool.recall_all();
    watch.time(&mut pool, |pool| pool.acquire_kind(1).unwrap().0);
}

fn unpooled_releases(watch: &mut Stopwatch) {
    let mut pool = Pool::from_recipe(Prefab::new(Object::default()).unpooled(), 0);
    let handles: Vec<_> = (0..SLOTS).map(|_| acquire(&mut pool)).collect();
    for handle in handles {
        watch.time(&mut pool, |pool| pool.release(handle));
    }
}

/// The older half is released first, in case finding the oldest life means passing ended ones.
fn recycling(watch: &mut Stopwatch) {
    let mut pool = recycling_pool(SLOTS);
    let handles: Vec<_> = (0..SLOTS).map(|_| acquire(&mut pool)).collect();
    pool.release_many(handles[..SLOTS / 2].iter().copied());
    for _ in 0..SLOTS * 3 / 2 {
        watch.time(&mut pool, acquire);
    }
}

fn first_pick(watch: &mut Stopwatch) {
    watch.time(&mut with_live(SLOTS / 2).0, pick);
}

fn later_picks(watch: &mut Stopwatch) {
    let (mut pool, mut rng) = (plain_pool(SLOTS), seeded());
    let first = pick(&mut pool);
    pool.release(first);
    fill_and_churn(watch, &mut pool, |pool| pool.acquire_random(&mut rng).unwrap().0);
}

fn filled_by_a_pick() -> Pool<Object> {
    let (mut pool, _) = with_live(SLOTS - 1);
    pick(&mut pool);
    pool
}

fn recall_after_a_pick(watch: &mut Stopwatch) {
    watch.time(&mut filled_by_a_pick(), |pool| pool.recall_all());
}

fn pick_after_a_recall(watch: &mut Stopwatch) {
    let mut pool = filled_by_a_pick();
    pool.recall_all();
    watch.time(&mut pool, pick);
}

fn first_timer(watch: &mut Stopwatch) {
    let (mut pool, handles) = with_live(SLOTS);
    watch.time(&mut pool, |pool| pool.release_after(handles[0], 60));
}

/// Sets every timer three times, in case replaced timers pile up until a call clears them out.
fn later_timers(watch: &mut Stopwatch) {
    let ((mut pool, handles), mut rng) = (with_live(SLOTS), seeded());
    pool.release_after(handles[0], 60);
    for &handle in handles.iter().cycle().take(3 * SLOTS) {
        let ticks = one_to(600, &mut rng);
        watch.time(&mut pool, |pool| pool.release_after(handle, ticks));
    }
}

/// One timer in a thousand falls due during the ticks that are timed, and the rest soon after.
fn quiet_ticks(watch: &mut Stopwatch) {
    const TICKS: u32 = 10_000;
    let ((mut pool, handles), mut rng) = (with_live(SLOTS), seeded());
    for (n, &handle) in handles.iter().enumerate() {
        let wait = if n.is_multiple_of(1000) { 0 } else { TICKS };
        pool.release_after(handle, wait + one_to(TICKS, &mut rng));
    }
    for _ in 0..TICKS {
        watch.time(&mut pool, |pool| pool.tick());
    }
}

fn tick_after_a_recall(watch: &mut Stopwatch) {
    let (mut pool, handles) = with_live(SLOTS);
    for handle in handles {
        pool.release_after(handle, 1);
    }
    pool.recall_all();
    watch.time(&mut pool, |pool| pool.tick());
}

fn acquire_across_a_gap(watch: &mut Stopwatch) {
    let (mut pool, _) = with_live(SLOTS);
    pool.retain(|handle, _| [0, SLOTS - 1].contains(&handle.index()));
    pool.trim(0);
    for _ in 0..8 {
        pool.recall_all();
        acquire(&mut pool);
        watch.time(&mut pool, acquire);
    }
}
