//! Finds the enemy that a shot has reached.

use spawnpool::{Handle, Pool};

use crate::objects::Enemy;

pub const HEIGHT: i32 = 22;

/// The last enemy seen in each cell. It is never cleared: a dead enemy's handle is just stale.
pub struct Grid {
    width: i32,
    last_seen: Vec<Handle<Enemy>>,
}

impl Grid {
    pub fn new(width: i32) -> Self {
        Self { width, last_seen: vec![Handle::null(); (width * HEIGHT) as usize] }
    }

    pub fn contains(&self, [x, y]: [i32; 2]) -> bool {
        (0..self.width).contains(&x) && (0..HEIGHT).contains(&y)
    }

    pub fn record(&mut self, cell: [i32; 2], enemy: Handle<Enemy>) {
        if let Some(index) = self.index(cell) {
            self.last_seen[index] = enemy;
        }
    }

    /// The enemy last seen in `cell`, unless it has died or moved on.
    pub fn enemy_in<'a>(
        &self,
        cell: [i32; 2],
        enemies: &'a mut Pool<Enemy>,
    ) -> Option<&'a mut Enemy> {
        let enemy = enemies.get_mut(self.last_seen[self.index(cell)?])?;
        (enemy.health > 0 && enemy.body.cell() == cell).then_some(enemy)
    }

    fn index(&self, [x, y]: [i32; 2]) -> Option<usize> {
        self.contains([x, y]).then(|| (x * HEIGHT + y) as usize)
    }
}
