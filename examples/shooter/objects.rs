//! The things in the game, and how each moves. Nothing here knows which container holds it.

use spawnpool::Handle;

/// Positions and speeds are in sixteenths of a cell. Integers replay exactly on any machine.
pub const CELL: i32 = 16;

#[derive(Clone, Copy)]
pub struct Body {
    pub position: [i32; 2],
    pub speed: [i32; 2],
}

impl Body {
    pub const fn moving(speed: [i32; 2]) -> Self {
        Self { position: [0; 2], speed }
    }

    pub fn cell(&self) -> [i32; 2] {
        self.position.map(|axis| axis.div_euclid(CELL))
    }

    pub fn advance(&mut self) {
        self.position = [self.position[0] + self.speed[0], self.position[1] + self.speed[1]];
    }
}

#[derive(Clone, Copy)]
pub struct Bullet {
    pub body: Body,
    pub damage: u32,
}

pub struct Missile {
    pub body: Body,
    pub fuel: u32,
    /// Goes stale by itself when that enemy dies, even if another takes its slot.
    pub target: Option<Handle<Enemy>>,
}

impl Missile {
    pub const DAMAGE: u32 = 2;
    pub const FUEL: u32 = 60;
    const TOP_SPEED: i32 = 8;

    pub fn new(position: [i32; 2], target: Option<Handle<Enemy>>) -> Self {
        Self { body: Body { position, speed: [0, -6] }, fuel: Self::FUEL, target }
    }

    pub fn steer_towards(&mut self, enemy: &Enemy) {
        let gap = [0, 1].map(|axis| enemy.body.position[axis] - self.body.position[axis]);
        self.body.speed = gap.map(|axis| axis.clamp(-Self::TOP_SPEED, Self::TOP_SPEED));
    }
}

#[derive(Clone, Copy)]
pub struct Enemy {
    pub glyph: char,
    pub body: Body,
    pub health: u32,
    /// The name of the effect that it leaves when it is shot down.
    pub wreckage: &'static str,
}

/// One particle of an explosion.
#[derive(Clone, Copy)]
pub struct Effect {
    pub glyph: char,
    pub body: Body,
    pub lifetime: u32,
}

pub struct Ship {
    pub column: i32,
    heading: i32,
    /// What its next missile will chase.
    pub lock: Option<Handle<Enemy>>,
}

impl Ship {
    /// Each ship defends a lane this wide. `--scale` sets the number of ships.
    pub const LANE: i32 = 48;

    pub fn in_lane(lane: i32) -> Self {
        Self { column: lane * Self::LANE + Self::LANE / 2, heading: 1, lock: None }
    }

    pub fn patrol(&mut self) {
        if !(4..Self::LANE - 4).contains(&(self.column % Self::LANE + self.heading)) {
            self.heading = -self.heading;
        }
        self.column += self.heading;
    }

    /// The position at the top of a column of this ship's lane.
    pub fn top_of_lane(&self, column: i32) -> [i32; 2] {
        [(self.column / Self::LANE * Self::LANE + column) * CELL, 0]
    }
}
