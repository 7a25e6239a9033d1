//! The shooter example's rules, over any generational container.
//!
//! Containers visit their objects in different orders, so no rule here depends on the order: the
//! youngest enemy in a cell takes its hits, and the dead are removed after every shot has moved.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::agreement::{digest_of, in_any_order};
use crate::peers::Container;
use crate::seeded;

/// About how many objects each ship keeps live.
pub const OBJECTS_PER_LANE: usize = 200;

const LANE: i32 = 48;
const HEIGHT: i32 = 22;
/// Positions and speeds are in sixteenths of a cell.
const CELL: i32 = 16;
const ENEMIES_PER_LANE: usize = 48;

/// Each kind of enemy's speed and health.
const ENEMY_KINDS: [([i32; 2], i32); 6] =
    [([0, 3], 1), ([1, 2], 2), ([-1, 2], 3), ([0, 1], 5), ([2, 4], 2), ([-2, 1], 8)];

#[derive(Clone, Copy, Default)]
struct Body {
    position: [i32; 2],
    speed: [i32; 2],
}

impl Body {
    #[inline]
    fn advance(&mut self) {
        self.position = [self.position[0] + self.speed[0], self.position[1] + self.speed[1]];
    }

    #[inline]
    fn cell(&self) -> [i32; 2] {
        [self.position[0].div_euclid(CELL), self.position[1].div_euclid(CELL)]
    }

    fn digest(&self, counter: i32) -> u64 {
        digest_of(self.position.into_iter().chain(self.speed).chain([counter]).map(|n| n as u64))
    }
}

#[derive(Clone, Copy, Default)]
pub struct Enemy {
    body: Body,
    health: i32,
    serial: u32,
}

#[derive(Clone, Copy, Default)]
struct Bullet {
    body: Body,
    range: i32,
}

#[derive(Clone, Copy)]
struct Missile<Key> {
    body: Body,
    fuel: i32,
    target: Option<Key>,
}

impl<Key> Default for Missile<Key> {
    fn default() -> Self {
        Self { body: Body::default(), fuel: 0, target: None }
    }
}

#[derive(Clone, Copy, Default)]
struct Spark {
    body: Body,
    frames_left: i32,
}

struct Ship<Key> {
    column: i32,
    heading: i32,
    lock: Option<Key>,
}

/// The last enemy seen in a cell. It is never cleared, so its key is often stale.
#[derive(Clone, Copy)]
struct Sighting<Key> {
    /// The frame, then the enemy's serial number. The greatest wins the cell.
    rank: u64,
    enemy: Option<Key>,
}

/// The enemies, and what a shot needs to find and kill one.
struct Field<C: Container<Enemy>> {
    enemies: C,
    width: i32,
    grid: Vec<Sighting<C::Key>>,
    killed: Vec<C::Key>,
}

#[inline]
fn grid_index(width: i32, [x, y]: [i32; 2]) -> Option<usize> {
    let inside = x >= 0 && x < width && (0..HEIGHT).contains(&y);
    inside.then_some((x * HEIGHT + y) as usize)
}

impl<C: Container<Enemy>> Field<C> {
    fn move_enemies(&mut self, frame: u32) {
        self.enemies.retain(|key, enemy| {
            enemy.body.advance();
            let Some(index) = grid_index(self.width, enemy.body.cell()) else { return false };
            let rank = u64::from(frame) << 32 | u64::from(enemy.serial);
            if self.grid[index].rank < rank {
                self.grid[index] = Sighting { rank, enemy: Some(key) };
            }
            true
        });
    }

    /// Moves a shot, and says whether it flies on. Always inlined, so that the closures that call
    /// it are as large as a game's.
    #[inline(always)]
    fn fly(&mut self, shot: &mut Body, damage: i32) -> bool {
        shot.advance();
        let cell = shot.cell();
        let Some(index) = grid_index(self.width, cell) else { return false };
        let Some(key) = self.grid[index].enemy else { return true };
        match self.enemies.get_mut(key) {
            Some(enemy) if enemy.body.cell() == cell => {
                if enemy.health > 0 && enemy.health <= damage {
                    self.killed.push(key);
                }
                enemy.health -= damage;
                false
            }
            _ => true,
        }
    }
}

pub struct Shooter<C: Container<Enemy>> {
    field: Field<C>,
    bullets: C::Holding<Bullet>,
    missiles: C::Holding<Missile<C::Key>>,
    sparks: C::Holding<Spark>,
    ships: Vec<Ship<C::Key>>,
    rng: Xoshiro256PlusPlus,
    frame: u32,
    enemies_spawned: u32,
    kills: u64,
    stale_locks: u64,
}

impl<C: Container<Enemy>> Shooter<C> {
    pub fn new(lanes: usize) -> Self {
        let width = lanes as i32 * LANE;
        let ship = |lane| Ship { column: lane * LANE + LANE / 2, heading: 1, lock: None };
        Self {
            field: Field {
                enemies: C::with_capacity(ENEMIES_PER_LANE * lanes),
                width,
                grid: vec![Sighting { rank: 0, enemy: None }; (width * HEIGHT) as usize],
                killed: Vec::with_capacity(ENEMIES_PER_LANE * lanes),
            },
            bullets: Container::with_capacity(192 * lanes),
            missiles: Container::with_capacity(24 * lanes),
            sparks: Container::with_capacity(96 * lanes),
            ships: (0..lanes as i32).map(ship).collect(),
            rng: seeded(),
            frame: 0,
            enemies_spawned: 0,
            kills: 0,
            stale_locks: 0,
        }
    }

    /// Returns how many objects are live.
    #[inline(never)]
    pub fn play_frame(&mut self) -> usize {
        self.frame += 1;
        self.spawn_enemies();
        self.fire();
        self.field.move_enemies(self.frame);
        self.move_bullets();
        self.move_missiles();
        self.explode();
        let shots = self.bullets.count() + self.missiles.count();
        shots + self.field.enemies.count() + self.sparks.count()
    }

    fn spawn_enemies(&mut self) {
        let room = ENEMIES_PER_LANE * self.ships.len() - self.field.enemies.count();
        for _ in 0..room.min(self.ships.len()) {
            let column = self.rng.random_range(0..self.field.width);
            let (speed, health) = ENEMY_KINDS[self.rng.random_range(0..ENEMY_KINDS.len())];
            self.enemies_spawned += 1;
            let body = Body { position: [column * CELL, 0], speed };
            let enemy = Enemy { body, health, serial: self.enemies_spawned };
            self.ships[(column / LANE) as usize].lock = Some(self.field.enemies.insert(enemy));
        }
    }

    fn fire(&mut self) {
        for ship in &mut self.ships {
            if !(4..LANE - 4).contains(&(ship.column % LANE + ship.heading)) {
                ship.heading = -ship.heading;
            }
            ship.column += ship.heading;
            let position = [ship.column * CELL, (HEIGHT - 1) * CELL];
            for spread in [-2, 0, 2] {
                let body = Body { position, speed: [spread, -7] };
                self.bullets.insert(Bullet { body, range: 50 });
            }
            if self.frame.is_multiple_of(3) {
                let body = Body { position, speed: [0, -6] };
                self.missiles.insert(Missile { body, fuel: 60, target: ship.lock });
            }
        }
    }

    fn move_bullets(&mut self) {
        self.bullets.retain(|_, bullet| {
            bullet.range -= 1;
            self.field.fly(&mut bullet.body, 1) && bullet.range > 0
        });
    }

    fn move_missiles(&mut self) {
        self.missiles.retain(|_, missile| {
            if let Some(target) = missile.target {
                if let Some(enemy) = self.field.enemies.get(target) {
                    let (from, to) = (missile.body.position, enemy.body.position);
                    missile.body.speed =
                        [(to[0] - from[0]).clamp(-8, 8), (to[1] - from[1]).clamp(-8, 8)];
                } else {
                    missile.target = None;
                    self.stale_locks += 1;
                }
            }
            missile.fuel -= 1;
            self.field.fly(&mut missile.body, 2) && missile.fuel > 0
        });
    }

    fn explode(&mut self) {
        for key in self.field.killed.drain(..) {
            let position = self.field.enemies.remove(key).expect("it dies once").body.position;
            self.kills += 1;
            for speed in [[-3, -1], [3, -1], [-2, 2], [2, 2]] {
                self.sparks.insert(Spark { body: Body { position, speed }, frames_left: 12 });
            }
        }
        self.sparks.retain(|_, spark| {
            spark.body.advance();
            spark.frames_left -= 1;
            spark.frames_left > 0
        });
    }

    pub fn digest(&mut self) -> u64 {
        digest_of([
            in_any_order(self.field.enemies.values_mut().map(|it| it.body.digest(it.health))),
            in_any_order(self.bullets.values_mut().map(|it| it.body.digest(it.range))),
            in_any_order(self.missiles.values_mut().map(|it| it.body.digest(it.fuel))),
            in_any_order(self.sparks.values_mut().map(|it| it.body.digest(it.frames_left))),
            self.kills,
            self.stale_locks,
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_game_has_kills_stale_locks_and_the_advertised_size() {
        for lanes in [1, 10] {
            let mut game = Shooter::<spawnpool::Arena<Enemy>>::new(lanes);
            let live: Vec<usize> = (0..1200).map(|_| game.play_frame()).collect();
            let per_lane = live[200..].iter().sum::<usize>() / 1000 / lanes;
            assert!(per_lane.abs_diff(OBJECTS_PER_LANE) <= OBJECTS_PER_LANE / 10, "{per_lane}");
            assert!(game.kills > 0 && game.stale_locks > 0);
        }
    }
}
