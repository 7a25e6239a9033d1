//! The tables that a real game would load from files.

use crate::objects::{Body, Bullet, Effect, Enemy};

pub const BULLET: Bullet = Bullet { body: Body::moving([0, -7]), damage: 1 };

/// Each effect's name, its prefab, and how many a lane may show at once.
pub const EFFECTS: [(&str, Effect, usize); 2] = [
    ("sparks", Effect { glyph: '*', body: Body::moving([0, 0]), lifetime: 12 }, 48),
    ("smoke", Effect { glyph: '~', body: Body::moving([0, -1]), lifetime: 30 }, 24),
];

/// An enemy's kind is its position here.
pub const ENEMIES: [Enemy; 7] = [
    enemy('v', [0, 3], 1, "sparks"),
    enemy('w', [1, 2], 2, "sparks"),
    enemy('X', [-1, 2], 3, "sparks"),
    enemy('O', [0, 1], 5, "smoke"),
    enemy('Y', [2, 4], 2, "sparks"),
    enemy('M', [-2, 1], 8, "smoke"),
    enemy('@', [0, 1], 60, "smoke"),
];

const BOSS: usize = 6;

const fn enemy(glyph: char, speed: [i32; 2], health: u32, wreckage: &'static str) -> Enemy {
    Enemy { glyph, body: Body::moving(speed), health, wreckage }
}

pub struct Stage {
    /// Each kind of enemy's share of the spawns.
    pub odds: [u32; ENEMIES.len()],
    /// A kind that enters each lane as the stage begins, whatever its odds.
    pub boss: Option<usize>,
}

pub const STAGES: [Stage; 5] = [
    Stage { odds: [70, 25, 0, 5, 0, 0, 0], boss: None },
    Stage { odds: [50, 30, 15, 5, 0, 0, 0], boss: None },
    Stage { odds: [30, 30, 25, 15, 0, 0, 0], boss: Some(BOSS) },
    Stage { odds: [20, 20, 20, 20, 20, 0, 0], boss: Some(BOSS) },
    Stage { odds: [10, 10, 20, 20, 20, 20, 0], boss: Some(BOSS) },
];
