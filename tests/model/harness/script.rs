//! The operation language. Each container reads a verb in its own terms.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// Start one life.
    Spawn,
    SpawnMany,
    /// End one life, or try to with a bad handle.
    End,
    EndMany,
    /// End the lives that a predicate or mask selects.
    Filter,
    EndAll,
    /// Reserve, shrink, prewarm, trim, change a limit or capacity.
    Resize,
    /// Map, rebuild, reload, register or remove a pool.
    Replace,
    /// Whatever only one container has: invalidate, timers, tickets.
    Special,
    /// Carry on with a clone or a loaded save.
    Copy,
    /// Bring generations close to retirement.
    Wear,
    /// Make user code panic during the next operation.
    Arm,
}

use Verb::*;

const VERBS: [Verb; 20] = [
    Spawn, Spawn, Spawn, Spawn, SpawnMany, End, End, End, EndMany, Filter, EndAll, Resize, Replace,
    Special, Special, Copy, Wear, Arm, Arm, Arm,
];

#[derive(Clone, Copy, Debug)]
pub struct Op {
    pub verb: Verb,
    /// Which of the methods that do this.
    pub how: u8,
    /// Which handle, or how many.
    pub n: u16,
}

impl Op {
    /// Mostly small, sometimes over a word or two.
    pub fn count(self) -> usize {
        usize::from(self.n / 4) % if self.n % 4 == 0 { 200 } else { 9 }
    }

    /// A predicate that selects from none to all of the numbers.
    pub fn selects(self, number: usize) -> bool {
        let mixed = (number as u32 ^ u32::from(self.n)).wrapping_mul(0x9e37_79b9) >> 29;
        mixed < u32::from(self.n % 9)
    }
}

/// Seven bytes of settings, then four for each operation.
pub struct Script<'a> {
    pub container: u8,
    pub value_type: u8,
    pub setup: u8,
    /// Each script leaves out its own set of verbs, so that no verb keeps masking a fault.
    verbs: Vec<Verb>,
    body: &'a [u8],
}

impl<'a> Script<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let (&[container, value_type, setup, mix @ ..], body) =
            bytes.split_first_chunk().unwrap_or((&[0; 7], &[]));
        let mix = u32::from_le_bytes(mix);
        let left_out = |verb: Verb| verb != Spawn && mix >> (2 * verb as u32) & 3 == 3;
        let verbs = VERBS.into_iter().filter(|&verb| !left_out(verb)).collect();
        Self { container, value_type, setup, verbs, body }
    }

    pub fn ops(&self) -> impl Iterator<Item = Op> + Clone {
        self.body.chunks_exact(4).map(|op| Op {
            verb: self.verbs[usize::from(op[0]) % self.verbs.len()],
            how: op[1],
            n: u16::from_le_bytes([op[2], op[3]]),
        })
    }
}
