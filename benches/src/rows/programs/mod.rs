//! Whole programs, each written once over `Container`. An operation is one object's frame.

mod particles;
mod shooter;

use particles::{Emission, Particle, Particles};
use shooter::{Enemy, OBJECTS_PER_LANE, Shooter};
use spawnpool::{Arena, Pool};

use super::{IN_A_DEBUG_BUILD, PROGRAMS, abbreviated};
use crate::agreement::Agreement;
use crate::peers::{BareVec, Container};
use crate::{Contender, Row, contender, for_each_peer, timed_counting};

/// Enough work in one timing that reading the clock does not count.
const OBJECT_FRAMES_PER_RUN: usize = 16_384;

pub(super) fn rows() -> Vec<Row> {
    let mut rows = Vec::new();
    rows.extend([200, 2_000, 20_000, 100_000].map(|objects| shooter_row("shooter", objects)));
    let in_debug = format!("shooter {IN_A_DEBUG_BUILD}");
    rows.extend([200, 2_000].map(|objects| shooter_row(&in_debug, objects)));
    for (name, emission) in
        [("steady particles", Emission::Steady), ("particles in dying waves", Emission::Waves)]
    {
        rows.extend([2_000, 50_000, 500_000].map(|count| particle_row(name, emission, count)));
    }
    rows
}

fn row(program: &str, objects: usize, contenders: Vec<Contender>) -> Row {
    let work = format!("{program}, {} objects", abbreviated(objects));
    Row { group: PROGRAMS, work, contenders }
}

/// slab and a bare `Vec` cannot play: a missile would chase whatever took its target's slot.
fn shooter_row(name: &str, objects: usize) -> Row {
    let agreement = &Agreement::default();
    let mut contenders =
        vec![shooter::<Arena<_>>(objects, agreement), shooter::<Pool<_>>(objects, agreement)];
    contenders.extend(for_each_peer!(shooter::<_>(objects, agreement)));
    row(name, objects, contenders)
}

fn shooter<C: Container<Enemy>>(objects: usize, agreement: &Agreement) -> Contender {
    const WARM_UP_FRAMES: usize = 200;
    let agreement = agreement.clone();
    contender(C::NAME, move || {
        let mut game = Shooter::<C>::new(objects / OBJECTS_PER_LANE);
        for _ in 0..WARM_UP_FRAMES {
            game.play_frame();
        }
        agreement.confirm(C::NAME, game.digest());
        let frames = OBJECT_FRAMES_PER_RUN.div_ceil(objects);
        move || timed_counting(&mut game, |game| (0..frames).map(|_| game.play_frame()).sum())
    })
}

fn particle_row(name: &str, emission: Emission, count: usize) -> Row {
    let agreement = &Agreement::default();
    let mut contenders = vec![
        particles::<Arena<_>>(emission, count, agreement),
        particles::<Pool<_>>(emission, count, agreement),
    ];
    contenders.extend(for_each_peer!(particles::<_>(emission, count, agreement)));
    contenders.push(particles::<slab::Slab<_>>(emission, count, agreement));
    contenders.push(particles::<BareVec<_>>(emission, count, agreement));
    row(name, count, contenders)
}

fn particles<C: Container<Particle>>(
    emission: Emission,
    count: usize,
    agreement: &Agreement,
) -> Contender {
    // A wave and a half, so that the digest is of a container that has been emptied and reused.
    const WARM_UP_FRAMES: u32 = particles::LONGEST_LIFE * 3 / 2;
    let agreement = agreement.clone();
    contender(C::NAME, move || {
        let mut system = Particles::<C>::new(emission, count);
        for _ in 0..WARM_UP_FRAMES {
            system.play_frame();
        }
        agreement.confirm(C::NAME, system.digest());
        let frames = match emission {
            Emission::Steady => OBJECT_FRAMES_PER_RUN.div_ceil(count),
            Emission::Waves => particles::LONGEST_LIFE as usize,
        };
        move || timed_counting(&mut system, |system| (0..frames).map(|_| system.play_frame()).sum())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_contender_does_the_same_work() {
        let rows = [
            shooter_row("shooter", 600),
            particle_row("steady", Emission::Steady, 300),
            particle_row("waves", Emission::Waves, 300),
        ];
        for row in rows {
            let operations = |contender: &Contender| (contender.prepare)()().operations;
            let counts: Vec<usize> = row.contenders.iter().map(operations).collect();
            assert!(counts.iter().all(|&count| count > 0 && count == counts[0]), "{counts:?}");
        }
    }
}
