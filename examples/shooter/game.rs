//! The rules, and all of the pooling. Once the game is set up, it allocates nothing.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use spawnpool::{Arena, Pool, PoolManager, Prefab};

use crate::Result;
use crate::data::{BULLET, EFFECTS, ENEMIES, STAGES, Stage};
use crate::grid::{Grid, HEIGHT};
use crate::objects::{Body, Bullet, CELL, Effect, Enemy, Missile, Ship};

pub const FRAMES_PER_STAGE: u32 = 240;

const BULLETS_PER_LANE: usize = 200;
const MISSILES_PER_LANE: usize = 24;
const ENEMIES_PER_LANE: usize = 60;
const FRAMES_PER_MISSILE: u32 = 3;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub spawned: usize,
    pub peak_live: usize,
    pub kills: usize,
    /// Missiles that outlived their target.
    pub stale_locks: usize,
}

pub struct Game {
    /// A pool, because every bullet starts as a copy of one prefab.
    pub bullets: Pool<Bullet>,
    /// An arena, because a missile is made whole when it is fired.
    pub missiles: Arena<Missile>,
    /// A pool of several kinds, so that it draws each enemy by the stage's odds.
    pub enemies: Pool<Enemy>,
    /// A manager, because the data names the effects and the code does not.
    pub effects: PoolManager<Effect>,
    pub ships: Vec<Ship>,
    pub tally: Tally,
    grid: Grid,
    rng: Xoshiro256PlusPlus,
    frame: u32,
}

impl Game {
    pub fn new(seed: u64, lanes: usize) -> Result<Self> {
        Ok(Self {
            bullets: Pool::from_prefab(BULLET, BULLETS_PER_LANE * lanes),
            missiles: Arena::with_capacity(MISSILES_PER_LANE * lanes),
            enemies: enemy_pool(ENEMIES_PER_LANE * lanes)?,
            effects: effect_pools(lanes)?,
            ships: (0..lanes as i32).map(Ship::in_lane).collect(),
            tally: Tally::default(),
            grid: Grid::new(lanes as i32 * Ship::LANE),
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            frame: 0,
        })
    }

    pub fn begin_stage(&mut self, stage: &Stage) -> Result<()> {
        self.tally = Tally::default();
        self.enemies.set_weights(&stage.odds)?;
        stage.boss.map_or(Ok(()), |kind| self.spawn_bosses(kind))
    }

    /// Takes everything back, and returns how much that was. The handles that the ships and the
    /// grid still hold go stale, so neither needs clearing.
    pub fn end_stage(&mut self) -> usize {
        let recalled = self.live_objects();
        self.bullets.recall_all();
        self.missiles.clear();
        self.enemies.recall_all();
        self.effects.recall_all();
        recalled
    }

    pub fn play_frame(&mut self) -> Result<()> {
        self.frame += 1;
        self.spawn_enemies()?;
        self.fire()?;
        self.tally.peak_live = self.tally.peak_live.max(self.live_objects());
        self.move_bullets();
        self.steer_missiles();
        self.move_missiles();
        self.explode_the_dead()?;
        self.move_enemies();
        self.move_effects();
        Ok(())
    }

    fn live_objects(&self) -> usize {
        self.bullets.len() + self.missiles.len() + self.enemies.len() + self.effects.len()
    }

    fn spawn_bosses(&mut self, kind: usize) -> Result<()> {
        for ship in &self.ships {
            let (_, boss) = self.enemies.acquire_kind(kind)?;
            boss.body.position = ship.top_of_lane(Ship::LANE / 2);
            self.tally.spawned += 1;
        }
        Ok(())
    }

    fn spawn_enemies(&mut self) -> Result<()> {
        for ship in self.ships.iter_mut().take(self.enemies.idle_len()) {
            let (handle, enemy) = self.enemies.acquire_random(&mut self.rng)?;
            enemy.body.position = ship.top_of_lane(self.rng.random_range(0..Ship::LANE));
            ship.lock = Some(handle);
            self.tally.spawned += 1;
        }
        Ok(())
    }

    fn fire(&mut self) -> Result<()> {
        for ship in &mut self.ships {
            ship.patrol();
            let muzzle = [ship.column * CELL, (HEIGHT - 1) * CELL];
            for spread in [-3, -1, 1, 3] {
                let (_, bullet) = self.bullets.acquire()?;
                bullet.body.position = muzzle;
                bullet.body.speed[0] = spread;
                self.tally.spawned += 1;
            }
            if self.frame % FRAMES_PER_MISSILE == 0 {
                self.missiles.insert(Missile::new(muzzle, ship.lock));
                self.tally.spawned += 1;
            }
        }
        Ok(())
    }

    fn move_bullets(&mut self) {
        self.bullets.retain(|_, bullet| {
            fly(&mut bullet.body, bullet.damage, &self.grid, &mut self.enemies)
        });
    }

    fn steer_missiles(&mut self) {
        for missile in self.missiles.values_mut() {
            let Some(target) = missile.target else { continue };
            if let Some(enemy) = self.enemies.get(target) {
                missile.steer_towards(enemy);
            } else {
                missile.target = None;
                self.tally.stale_locks += 1;
            }
        }
    }

    fn move_missiles(&mut self) {
        self.missiles.retain(|_, missile| {
            missile.fuel -= 1;
            fly(&mut missile.body, Missile::DAMAGE, &self.grid, &mut self.enemies)
                && missile.fuel > 0
        });
    }

    fn explode_the_dead(&mut self) -> Result<()> {
        for enemy in self.enemies.values().filter(|enemy| enemy.health == 0) {
            self.tally.spawned += burst(self.effects.pool_mut(enemy.wreckage)?, enemy.body)?;
            self.tally.kills += 1;
        }
        Ok(())
    }

    /// Also releases the enemies that died or left the field.
    fn move_enemies(&mut self) {
        self.enemies.retain(|handle, enemy| {
            enemy.body.advance();
            let stays = enemy.health > 0 && self.grid.contains(enemy.body.cell());
            if stays {
                self.grid.record(enemy.body.cell(), handle);
            }
            stays
        });
    }

    fn move_effects(&mut self) {
        self.effects.values_mut().for_each(|effect| effect.body.advance());
        self.effects.tick();
    }
}

fn enemy_pool(count: usize) -> Result<Pool<Enemy>> {
    let kinds = Prefab::weighted(ENEMIES.into_iter().zip(STAGES[0].odds))?;
    Ok(Pool::from_recipe(kinds, count).with_limit(count))
}

fn effect_pools(lanes: usize) -> Result<PoolManager<Effect>> {
    let mut effects = PoolManager::new();
    for (name, prefab, per_lane) in EFFECTS {
        // Effects are only for show, so when they run out the oldest is reused.
        let count = per_lane * lanes;
        let mut pool = Pool::from_prefab(prefab, count).with_recycling(count);
        pool.reserve_timers()?;
        effects.register_pool(name, pool)?;
    }
    Ok(effects)
}

/// Moves a shot, damages the enemy that it reaches, and says whether it flies on.
fn fly(shot: &mut Body, damage: u32, grid: &Grid, enemies: &mut Pool<Enemy>) -> bool {
    shot.advance();
    let Some(enemy) = grid.enemy_in(shot.cell(), enemies) else {
        return grid.contains(shot.cell());
    };
    enemy.health = enemy.health.saturating_sub(damage);
    false
}

/// Throws particles out from `source`, and returns how many. Their timers end them.
fn burst(particles: &mut Pool<Effect>, source: Body) -> Result<usize> {
    const KICKS: [[i32; 2]; 4] = [[-3, -1], [3, -1], [-2, 2], [2, 2]];
    for kick in KICKS {
        let (handle, particle) = particles.acquire()?;
        let speed = [0, 1].map(|axis| particle.body.speed[axis] + kick[axis]);
        particle.body = Body { position: source.position, speed };
        let lifetime = particle.lifetime;
        particles.release_after(handle, lifetime);
    }
    Ok(KICKS.len())
}
