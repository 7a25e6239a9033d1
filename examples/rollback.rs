//! Rollback netcode: guess the remote player's input, and when the real one arrives late, restore a
//! snapshot and simulate again. The result must equal a game that never had to guess.

use std::error::Error;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use spawnpool::{AcquireError, Pool};

const FRAMES: usize = 600;
/// How many frames late the remote input is.
const LAG: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Shot {
    height: i32,
    speed: i32,
}

struct World {
    shots: Pool<Shot>,
    rng: Xoshiro256PlusPlus,
}

impl World {
    fn new() -> Result<Self, Box<dyn Error>> {
        let shots = Pool::from_prefabs([20, 30, 45].map(|speed| Shot { height: 0, speed }), 256)?;
        Ok(Self { shots, rng: Xoshiro256PlusPlus::seed_from_u64(1) })
    }

    /// A derived `Clone` would not forward `clone_from`, and would allocate a new pool each time.
    fn copy_from(&mut self, source: &Self) {
        self.shots.clone_from(&source.shots);
        self.rng.clone_from(&source.rng);
    }

    fn simulate(&mut self, remote_fires: bool) -> Result<(), AcquireError> {
        for _ in 0..1 + usize::from(remote_fires) {
            self.shots.acquire_random(&mut self.rng)?;
        }
        self.shots.retain(|_, shot| {
            (shot.height, shot.speed) = (shot.height + shot.speed, shot.speed - 1);
            shot.height > 0
        });
        Ok(())
    }
}

/// Plays with late inputs, and returns how many times it rolled back.
fn play(
    world: &mut World,
    snapshots: &mut [World],
    inputs: &[bool],
) -> Result<usize, AcquireError> {
    const GUESS: bool = false;
    let mut rollbacks = 0;
    for now in 0..FRAMES + LAG {
        let arrived = now.checked_sub(LAG);
        let wrong_since = arrived.filter(|&frame| inputs[frame] != GUESS);
        if let Some(frame) = wrong_since {
            world.copy_from(&snapshots[frame % snapshots.len()]);
            rollbacks += 1;
        }
        for frame in wrong_since.unwrap_or(now)..FRAMES.min(now + 1) {
            snapshots[frame % snapshots.len()].copy_from(world);
            world.simulate(if Some(frame) == arrived { inputs[frame] } else { GUESS })?;
        }
    }
    Ok(rollbacks)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let inputs: Vec<bool> = (0..FRAMES).map(|_| rng.random_bool(0.2)).collect();

    let mut without_lag = World::new()?;
    inputs.iter().try_for_each(|&input| without_lag.simulate(input))?;

    let mut world = World::new()?;
    let mut snapshots = (0..=LAG).map(|_| World::new()).collect::<Result<Vec<_>, _>>()?;
    let mut rollbacks = Ok(0);
    let heap =
        allocation_counter::measure(|| rollbacks = play(&mut world, &mut snapshots, &inputs));

    assert!(world.shots.iter().eq(&without_lag.shots), "the resimulated game differs");
    assert_eq!(heap.count_total, 0);
    println!("{} rollbacks in {FRAMES} frames, {} allocations", rollbacks?, heap.count_total);
    println!("all {} shots and their handles match the game without lag", world.shots.len());
    Ok(())
}
