//! Frames that end the lives that are over, and start as many again.

use std::cell::Cell;
use std::rc::Rc;

use rand::rngs::Xoshiro256PlusPlus;
use spawnpool::{Pool, Prefab, Recipe};

use super::{FRAMES_LEFT, Object, PREFAB, Pair, SERIAL, plain_pool, recycling_pool};
use crate::agreement::{Agreement, digest_of, in_any_order};
use crate::peers::SlotMap;
use crate::{Contender, contender, one_to, seeded, timed_counting};

pub(super) const PAIRS: [(&str, Pair); 6] = [
    ("timed life of up to 8 ticks", |slots, agreement| timed_lives(slots, 8, agreement)),
    ("timed life of up to 120 ticks", |slots, agreement| timed_lives(slots, 120, agreement)),
    ("`retain` frame", |slots, agreement| retain_frames(slots, agreement, plain_pool)),
    ("`retain` frame after a random pick", |slots, agreement| {
        retain_frames(slots, agreement, picked_once)
    }),
    ("`retain` frame with a release hook", hooked_frames),
    ("`retain` frame with recycling on", |slots, agreement| {
        retain_frames(slots, agreement, recycling_pool)
    }),
];

/// Objects whose lives end after a set number of frames.
trait Population: 'static {
    /// Lets a frame pass, and returns how many objects are left.
    fn expire(&mut self) -> usize;
    fn spawn(&mut self, serial: u64, frames: u32);
    fn serials(&self) -> impl Iterator<Item = u64>;
}

struct Timers(Pool<Object>);

impl Population for Timers {
    #[inline(always)]
    fn expire(&mut self) -> usize {
        self.0.tick();
        self.0.len()
    }
    #[inline(always)]
    fn spawn(&mut self, serial: u64, frames: u32) {
        let (handle, object) = self.0.acquire().unwrap();
        object[SERIAL] = serial;
        self.0.release_after(handle, frames);
    }
    fn serials(&self) -> impl Iterator<Item = u64> {
        self.0.values().map(|object| object[SERIAL])
    }
}

#[inline(always)]
fn count_down(object: &mut Object) -> bool {
    object[FRAMES_LEFT] -= 1;
    object[FRAMES_LEFT] > 0
}

struct CountdownPool<R: Recipe<Object>>(Pool<Object, R>);

impl<R: Recipe<Object> + 'static> Population for CountdownPool<R> {
    #[inline(always)]
    fn expire(&mut self) -> usize {
        self.0.retain(|_, object| count_down(object));
        self.0.len()
    }
    #[inline(always)]
    fn spawn(&mut self, serial: u64, frames: u32) {
        let (_, object) = self.0.acquire().unwrap();
        (object[SERIAL], object[FRAMES_LEFT]) = (serial, frames.into());
    }
    fn serials(&self) -> impl Iterator<Item = u64> {
        self.0.values().map(|object| object[SERIAL])
    }
}

struct CountdownMap<Hook> {
    map: SlotMap<Object>,
    prefab: Object,
    on_release: Hook,
}

fn countdown_map<Hook: FnMut(&mut Object)>(slots: usize, on_release: Hook) -> CountdownMap<Hook> {
    CountdownMap { map: SlotMap::with_capacity(slots), prefab: PREFAB, on_release }
}

fn unhooked_map(slots: usize) -> impl Population {
    countdown_map(slots, |_| {})
}

impl<Hook: FnMut(&mut Object) + 'static> Population for CountdownMap<Hook> {
    #[inline(always)]
    fn expire(&mut self) -> usize {
        self.map.retain(|_, object| {
            let lives_on = count_down(object);
            if !lives_on {
                (self.on_release)(object);
            }
            lives_on
        });
        self.map.len()
    }
    #[inline(always)]
    fn spawn(&mut self, serial: u64, frames: u32) {
        let mut object = self.prefab;
        (object[SERIAL], object[FRAMES_LEFT]) = (serial, frames.into());
        self.map.insert(object);
    }
    fn serials(&self) -> impl Iterator<Item = u64> {
        self.map.values().map(|object| object[SERIAL])
    }
}

/// What a row counts as one operation.
#[derive(Clone, Copy)]
enum Unit {
    Life,
    ObjectFrame,
}

#[derive(Clone, Copy)]
struct Rules {
    slots: usize,
    longest_life: u32,
    unit: Unit,
}

impl Rules {
    /// As in the core frame row, about 3% of the objects expire each frame.
    fn retain(slots: usize) -> Self {
        Self { slots, longest_life: 64, unit: Unit::ObjectFrame }
    }

    /// Returns how many operations the frame came to.
    #[inline(never)]
    fn play_frame(self, objects: &mut impl Population, rng: &mut Xoshiro256PlusPlus) -> usize {
        let left = objects.expire();
        for serial in left..self.slots {
            objects.spawn(serial as u64, one_to(self.longest_life, rng));
        }
        match self.unit {
            Unit::Life => self.slots - left,
            Unit::ObjectFrame => self.slots,
        }
    }

    fn played_by<P: Population>(
        self,
        name: &'static str,
        agreement: &Agreement,
        make: impl Fn(usize) -> P + 'static,
    ) -> Contender {
        let agreement = agreement.clone();
        contender(name, move || {
            let (mut objects, mut rng) = (make(self.slots), seeded());
            for _ in 0..self.longest_life + 8 {
                self.play_frame(&mut objects, &mut rng);
            }
            agreement.confirm(name, in_any_order(objects.serials().map(|n| digest_of([n]))));
            let frames = 32_768usize.div_ceil(self.slots);
            move || {
                timed_counting(&mut objects, |objects| {
                    (0..frames).map(|_| self.play_frame(objects, &mut rng)).sum()
                })
            }
        })
    }
}

fn timed_lives(slots: usize, longest_life: u32, agreement: &Agreement) -> [Contender; 2] {
    let rules = Rules { slots, longest_life, unit: Unit::Life };
    [
        rules.played_by("Pool", agreement, |slots| Timers(plain_pool(slots))),
        rules.played_by("SlotMap with a countdown", agreement, unhooked_map),
    ]
}

fn retain_frames(
    slots: usize,
    agreement: &Agreement,
    make: fn(usize) -> Pool<Object>,
) -> [Contender; 2] {
    let rules = Rules::retain(slots);
    [
        rules.played_by("Pool", agreement, move |slots| CountdownPool(make(slots))),
        rules.played_by("SlotMap", agreement, unhooked_map),
    ]
}

fn picked_once(slots: usize) -> Pool<Object> {
    let mut pool = plain_pool(slots);
    let (handle, _) = pool.acquire_random(&mut seeded()).unwrap();
    pool.release(handle);
    pool
}

/// Reads the object and writes to state outside the pool, as freeing a physics body would.
fn release_hook() -> impl FnMut(&mut Object) {
    let freed = std::hint::black_box(Rc::new(Cell::new(0u64)));
    move |object| freed.set(freed.get().wrapping_add(object[SERIAL]))
}

fn hooked_frames(slots: usize, agreement: &Agreement) -> [Contender; 2] {
    let rules = Rules::retain(slots);
    let hooked_pool = |slots| {
        let recipe = Prefab::new(PREFAB).with_release_hook(release_hook());
        CountdownPool(Pool::from_recipe(recipe, slots))
    };
    [
        rules.played_by("Pool", agreement, hooked_pool),
        rules.played_by("SlotMap", agreement, |slots| countdown_map(slots, release_hook())),
    ]
}
