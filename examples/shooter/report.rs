//! Plays every stage at full speed, and prints what happened.

use std::io::Write;
use std::time::Instant;

use spawnpool::Handle;

use crate::Result;
use crate::data::{STAGES, Stage};
use crate::game::{FRAMES_PER_STAGE, Game, Tally};
use crate::objects::Body;

const HEADINGS: &str =
    "stage    spawned  peak live   recalled      kills  stale locks   µs/frame  allocations";

pub fn play(game: &mut Game, out: &mut impl Write) -> Result<()> {
    writeln!(out, "{HEADINGS}")?;
    let mut checksum = Checksum(0);
    for (number, stage) in (1..).zip(&STAGES) {
        let mut played = Ok((0, 0.0));
        let heap = allocation_counter::measure(|| played = play_stage(game, stage, &mut checksum));
        let (recalled, micros) = played?;
        let Tally { spawned, peak_live, kills, stale_locks } = game.tally;
        writeln!(
            out,
            "{number:>5} {spawned:>10} {peak_live:>10} {recalled:>10} {kills:>10} \
             {stale_locks:>12} {micros:>10.1} {:>12}",
            heap.count_total
        )?;
    }
    let mut stats = game.effects.stats();
    stats.rows.extend([("bullets", game.bullets.stats()), ("enemies", game.enemies.stats())]);
    Ok(writeln!(out, "\n{stats}\nchecksum {:016x}", checksum.0)?)
}

/// Returns how many objects were recalled at the end, and the microseconds that a frame took.
fn play_stage(game: &mut Game, stage: &Stage, checksum: &mut Checksum) -> Result<(usize, f64)> {
    game.begin_stage(stage)?;
    let start = Instant::now();
    (0..FRAMES_PER_STAGE).try_for_each(|_| game.play_frame())?;
    let micros = (start.elapsed() / FRAMES_PER_STAGE).as_secs_f64() * 1e6;
    checksum.add_game(game);
    Ok((game.end_stage(), micros))
}

/// Covers every live object and its handle. std's hashers would not do: they may change between
/// releases.
struct Checksum(u64);

impl Checksum {
    fn add_game(&mut self, game: &Game) {
        game.bullets.iter().for_each(|(handle, it)| self.add(handle, it.body, it.damage));
        game.missiles.iter().for_each(|(handle, it)| self.add(handle, it.body, it.fuel));
        game.enemies.iter().for_each(|(handle, it)| self.add(handle, it.body, it.health));
        for (_, _, effects) in game.effects.pools() {
            effects.iter().for_each(|(handle, it)| self.add(handle, it.body, it.lifetime));
        }
    }

    fn add<T>(&mut self, handle: Handle<T>, body: Body, detail: u32) {
        const FNV_PRIME: u64 = 0x100_0000_01b3;
        let [x, y] = body.position;
        for number in [handle.to_bits(), x as u64, y as u64, detail.into()] {
            self.0 = (self.0 ^ number).wrapping_mul(FNV_PRIME).rotate_left(23);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(seed: u64, scale: usize) -> Vec<String> {
        let mut out = Vec::new();
        play(&mut Game::new(seed, scale).unwrap(), &mut out).unwrap();
        String::from_utf8(out).unwrap().lines().map(String::from).collect()
    }

    #[test]
    fn a_seed_repeats_its_game() {
        assert_eq!(output(7, 1).last(), output(7, 1).last());
        assert_ne!(output(7, 1).last(), output(8, 1).last());
    }

    #[test]
    fn every_stage_has_action_and_allocates_nothing() {
        for stage in &output(3, 2)[1..=STAGES.len()] {
            let figures: Vec<f64> =
                stage.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
            assert!(figures[..6].iter().all(|&figure| figure > 0.0), "{stage}");
            assert_eq!(figures[7], 0.0, "{stage}");
        }
    }

    #[test]
    fn a_stage_has_its_boss_and_only_enemies_with_odds() {
        let mut game = Game::new(1, 4).unwrap();
        for stage in &STAGES {
            game.begin_stage(stage).unwrap();
            (0..10).try_for_each(|_| game.play_frame()).unwrap();
            let kinds = || game.enemies.keys().map(|enemy| game.enemies.kind(enemy).unwrap());
            assert!(kinds().all(|kind| stage.odds[kind] > 0 || stage.boss == Some(kind)));
            assert!(stage.boss.is_none_or(|boss| kinds().any(|kind| kind == boss)));
            game.end_stage();
        }
    }
}
