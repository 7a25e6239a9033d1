//! The game. Every object lives in one `PoolManager`, and a frame allocates nothing.

use std::error::Error;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use spawnpool::{ManagerError, Pool, PoolHandle, PoolId, PoolManager};

pub const STAGES: usize = 5;
pub const FRAMES_PER_STAGE: u32 = 240;

/// Each ship defends a lane this wide. `--scale` sets the number of ships.
pub const LANE: i32 = 48;
pub const HEIGHT: i32 = 22;

/// Positions and speeds are in sixteenths of a cell. Integers replay exactly on any machine.
const CELL: i32 = 16;

#[derive(Clone, Copy)]
pub struct Actor {
    pub glyph: char,
    position: [i32; 2],
    speed: [i32; 2],
    /// Hits left for an enemy, frames left for anything else.
    life: i32,
    /// What a missile chases. It goes stale by itself when that enemy dies.
    target: PoolHandle<Actor>,
}

impl Actor {
    const fn new(glyph: char, speed: [i32; 2], life: i32) -> Self {
        Self { glyph, position: [0; 2], speed, life, target: PoolHandle::null() }
    }

    pub fn cell(&self) -> [i32; 2] {
        self.position.map(|axis| axis.div_euclid(CELL))
    }

    fn advance(&mut self) {
        self.position = [self.position[0] + self.speed[0], self.position[1] + self.speed[1]];
    }

    fn age(&mut self) -> bool {
        self.life -= 1;
        self.life > 0
    }
}

const BULLET: Actor = Actor::new('\'', [0, -7], 50);
const MISSILE: Actor = Actor::new('!', [0, -6], 60);
const SPARK: Actor = Actor::new('*', [0, 0], 12);

/// Stage `n` draws from the first `n + 1` of these.
const ENEMIES: [Actor; STAGES + 1] = [
    Actor::new('v', [0, 3], 1),
    Actor::new('w', [1, 2], 2),
    Actor::new('X', [-1, 2], 3),
    Actor::new('O', [0, 1], 5),
    Actor::new('Y', [2, 4], 2),
    Actor::new('M', [-2, 1], 8),
];

pub struct Ship {
    pub column: i32,
    heading: i32,
    lock: PoolHandle<Actor>,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub spawned: usize,
    pub peak_live: usize,
    pub kills: usize,
    /// Missiles that outlived their target.
    pub stale_locks: usize,
}

pub struct Game {
    pub pools: PoolManager<Actor>,
    pub ships: Vec<Ship>,
    pub tally: Tally,
    bullets: PoolId,
    missiles: PoolId,
    enemies: PoolId,
    sparks: PoolId,
    grid: Grid,
    /// Where enemies died this frame.
    blasts: Vec<[i32; 2]>,
    rng: Xoshiro256PlusPlus,
    frame: u32,
}

impl Game {
    pub fn new(seed: u64, scale: usize) -> Result<Self, ManagerError> {
        let sized = |prefab, each: usize| Pool::from_prefab(prefab, each * scale);
        let mut pools = PoolManager::new();
        let ship =
            |lane| Ship { column: lane * LANE + LANE / 2, heading: 1, lock: PoolHandle::null() };
        Ok(Self {
            bullets: pools.register_pool("bullets", sized(BULLET, 240))?,
            missiles: pools.register_pool("missiles", sized(MISSILE, 24))?,
            enemies: pools.register("enemies", ENEMIES[0])?,
            // Sparks are only for show, so when they run out the oldest is reused.
            sparks: pools.register_pool("sparks", sized(SPARK, 48).with_recycling(48 * scale))?,
            pools,
            ships: (0..scale as i32).map(ship).collect(),
            tally: Tally::default(),
            grid: Grid::new(scale as i32 * LANE),
            blasts: Vec::with_capacity(enemy_limit(STAGES) * scale),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            frame: 0,
        })
    }

    /// The warm-up: builds this stage's enemies. Handles from the last stage stay stale.
    pub fn begin_stage(&mut self, stage: usize) -> Result<(), Box<dyn Error>> {
        let count = enemy_limit(stage) * self.ships.len();
        let mix = Pool::from_prefabs(ENEMIES[..=stage].iter().copied(), count)?;
        self.pools.rebuild(self.enemies, mix.with_limit(count))?;
        self.tally = Tally::default();
        Ok(())
    }

    /// Returns how many objects were still out.
    pub fn end_stage(&mut self) -> usize {
        self.pools.recall_all()
    }

    pub fn play_frame(&mut self) -> Result<(), ManagerError> {
        self.frame += 1;
        self.spawn_enemies()?;
        self.fire()?;
        self.tally.peak_live = self.tally.peak_live.max(self.pools.len());
        self.move_enemies()?;
        self.move_shots();
        self.explode()
    }

    fn spawn_enemies(&mut self) -> Result<(), ManagerError> {
        let room = self.pools.pool(self.enemies)?.idle_len();
        for (lane, ship) in (0..).zip(&mut self.ships).take(room) {
            let (handle, enemy) = self.pools.acquire_random(self.enemies, &mut self.rng)?;
            enemy.position = [(lane * LANE + self.rng.random_range(0..LANE)) * CELL, 0];
            ship.lock = handle;
            self.tally.spawned += 1;
        }
        Ok(())
    }

    fn fire(&mut self) -> Result<(), ManagerError> {
        for ship in &mut self.ships {
            if !(4..LANE - 4).contains(&(ship.column % LANE + ship.heading)) {
                ship.heading = -ship.heading;
            }
            ship.column += ship.heading;
            let muzzle = [ship.column * CELL, (HEIGHT - 1) * CELL];
            for spread in [-3, -1, 1, 3] {
                let (_, bullet) = self.pools.acquire_next(self.bullets)?;
                (bullet.position, bullet.speed[0]) = (muzzle, spread);
                self.tally.spawned += 1;
            }
            if self.frame % 3 == 0 {
                let (_, missile) = self.pools.acquire(self.missiles)?;
                (missile.position, missile.target) = (muzzle, ship.lock);
                self.tally.spawned += 1;
            }
        }
        Ok(())
    }

    fn move_enemies(&mut self) -> Result<(), ManagerError> {
        self.pools.retain_in(self.enemies, |handle, enemy| {
            enemy.advance();
            self.grid.at(enemy.cell()).map(|cell| *cell = handle).is_some()
        })
    }

    fn move_shots(&mut self) {
        let [bullets, missiles, enemies] = (self.pools)
            .disjoint_pools_mut([self.bullets, self.missiles, self.enemies])
            .expect("three pools that are never removed");
        for missile in missiles.values_mut() {
            if let Some(enemy) = enemies.get(missile.target.handle()) {
                missile.speed =
                    [0, 1].map(|axis| (enemy.position[axis] - missile.position[axis]).clamp(-8, 8));
            } else if !std::mem::take(&mut missile.target).is_null() {
                self.tally.stale_locks += 1;
            }
        }
        for shots in [bullets, missiles] {
            shots.retain(|_, shot| {
                shot.advance();
                let Some(last_here) = self.grid.at(shot.cell()) else { return false };
                let handle = last_here.handle();
                match enemies.get_mut(handle).filter(|enemy| enemy.cell() == shot.cell()) {
                    None => return shot.age(),
                    Some(enemy) if enemy.life > 1 => enemy.life -= 1,
                    Some(enemy) => {
                        self.blasts.push(enemy.position);
                        enemies.release(handle);
                    }
                }
                false
            });
        }
    }

    fn explode(&mut self) -> Result<(), ManagerError> {
        self.tally.kills += self.blasts.len();
        for position in self.blasts.drain(..) {
            for speed in [[-3, -1], [3, -1], [-2, 2], [2, 2]] {
                let (_, spark) = self.pools.acquire(self.sparks)?;
                (spark.position, spark.speed) = (position, speed);
                self.tally.spawned += 1;
            }
        }
        self.pools.retain_in(self.sparks, |_, spark| {
            spark.advance();
            spark.age()
        })
    }

    /// Folds every live object, and its handle, into `digest`.
    pub fn digest(&self, digest: u64) -> u64 {
        let numbers = self.pools.iter().flat_map(|(handle, actor)| {
            let [x, y] = actor.position;
            [handle.handle().to_bits(), actor.glyph.into(), x as u64, y as u64, actor.life as u64]
        });
        // FNV-1a's multiplier, on whole numbers: std's hashers may change between releases.
        numbers.fold(digest, |digest, number| {
            (digest ^ number).wrapping_mul(0x100_0000_01b3).rotate_left(23)
        })
    }
}

fn enemy_limit(stage: usize) -> usize {
    48 + 12 * stage
}

/// The last enemy seen in each cell. It is never cleared: a dead enemy's handle is just stale.
struct Grid {
    width: i32,
    cells: Vec<PoolHandle<Actor>>,
}

impl Grid {
    fn new(width: i32) -> Self {
        Self { width, cells: vec![PoolHandle::null(); (width * HEIGHT) as usize] }
    }

    /// `None` outside the field.
    fn at(&mut self, [x, y]: [i32; 2]) -> Option<&mut PoolHandle<Actor>> {
        let inside = (0..self.width).contains(&x) && (0..HEIGHT).contains(&y);
        inside.then(|| &mut self.cells[(x * HEIGHT + y) as usize])
    }
}
