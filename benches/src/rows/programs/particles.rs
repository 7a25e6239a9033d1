//! A fountain of 32-byte particles that fall, bounce, fade and expire. Nothing keeps their keys.

use rand::Rng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::agreement::{digest_of, in_any_order};
use crate::peers::Container;
use crate::{one_to, seeded};

pub const LONGEST_LIFE: u32 = 64;

const STEP: f32 = 1.0 / 60.0;
const GRAVITY: f32 = -9.8;
const DRAG: f32 = 0.99;
const BOUNCE: f32 = -0.6;
const FADE: f32 = 0.97;

#[derive(Clone, Copy)]
pub enum Emission {
    /// Each frame replaces the particles that expired.
    Steady,
    /// All are emitted at once, and again when the longest life is over.
    Waves,
}

#[derive(Clone, Copy, Default)]
pub struct Particle {
    position: [f32; 3],
    velocity: [f32; 3],
    opacity: f32,
    frames_left: u32,
}

impl Particle {
    #[inline]
    fn emitted(rng: &mut Xoshiro256PlusPlus) -> Self {
        let [x, y, z, ..] = rng.next_u64().to_le_bytes().map(|byte| f32::from(byte) / 32.0);
        Self {
            position: [0.0, 1.0, 0.0],
            velocity: [x - 4.0, y, z - 4.0],
            opacity: 1.0,
            frames_left: one_to(LONGEST_LIFE, rng),
        }
    }

    fn digest(&self) -> u64 {
        let floats = self.position.into_iter().chain(self.velocity).chain([self.opacity]);
        digest_of(floats.map(f32::to_bits).chain([self.frames_left]).map(u64::from))
    }
}

pub struct Particles<C> {
    particles: C,
    emission: Emission,
    count: usize,
    frame: u32,
    rng: Xoshiro256PlusPlus,
}

impl<C: Container<Particle>> Particles<C> {
    pub fn new(emission: Emission, count: usize) -> Self {
        Self { particles: C::with_capacity(count), emission, count, frame: 0, rng: seeded() }
    }

    /// Returns how many particles it moved.
    #[inline(never)]
    pub fn play_frame(&mut self) -> usize {
        if matches!(self.emission, Emission::Steady) || self.frame.is_multiple_of(LONGEST_LIFE) {
            for _ in self.particles.count()..self.count {
                self.particles.insert(Particle::emitted(&mut self.rng));
            }
        }
        self.frame += 1;
        let moved = self.particles.count();
        self.particles.retain(|_, particle| {
            particle.velocity[1] += GRAVITY * STEP;
            for axis in 0..3 {
                particle.velocity[axis] *= DRAG;
                particle.position[axis] += particle.velocity[axis] * STEP;
            }
            if particle.position[1] < 0.0 {
                particle.position[1] = 0.0;
                particle.velocity[1] *= BOUNCE;
            }
            particle.opacity *= FADE;
            particle.frames_left -= 1;
            particle.frames_left > 0
        });
        moved
    }

    pub fn digest(&mut self) -> u64 {
        in_any_order(self.particles.values_mut().map(|particle| particle.digest()))
    }
}
