//! A five-stage shooter that plays itself. The pooling is all in `game.rs`.

mod game;
mod watch;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use game::{FRAMES_PER_STAGE, Game, STAGES};

const USAGE: &str = "\
usage: shooter [--seed N] [--scale N] [--watch]
  --seed N   the same seed plays the same game (default 1)
  --scale N  ships side by side, 1 to 40000; 4000 passes a million live objects (default 1)
  --watch    draw the first ship's lane in the terminal; q quits";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("shooter: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        return Ok(writeln!(io::stdout(), "{USAGE}")?);
    }
    let not_a_number = |option| move |error| format!("{option} takes a whole number: {error}");
    let seed = arguments.opt_value_from_str("--seed").map_err(not_a_number("--seed"))?;
    let scale = arguments.opt_value_from_str("--scale").map_err(not_a_number("--scale"))?;
    let (scale, watch) = (scale.unwrap_or(1), arguments.contains("--watch"));
    if let Some(unknown) = arguments.finish().first() {
        return Err(format!("unknown or repeated argument {unknown:?}\n{USAGE}").into());
    }
    if !(1..=40_000).contains(&scale) {
        return Err(format!("--scale {scale} is out of range\n{USAGE}").into());
    }
    let mut game = Game::new(seed.unwrap_or(1), scale)?;
    if watch { watch::play(&mut game) } else { report(&mut game, &mut io::stdout()) }
}

fn report(game: &mut Game, out: &mut impl Write) -> Result<(), Box<dyn Error>> {
    writeln!(
        out,
        "stage    spawned  peak live   recalled      kills  stale locks   µs/frame  allocations"
    )?;
    let mut digest = 0;
    for stage in 1..=STAGES {
        game.begin_stage(stage)?;
        let (start, mut played) = (Instant::now(), Ok(()));
        let mut heap = allocation_counter::measure(|| {
            played = (0..FRAMES_PER_STAGE).try_for_each(|_| game.play_frame());
        });
        played?;
        let micros = (start.elapsed() / FRAMES_PER_STAGE).as_secs_f64() * 1e6;
        digest = game.digest(digest);
        let mut recalled = 0;
        heap += allocation_counter::measure(|| recalled = game.end_stage());

        let game::Tally { spawned, peak_live, kills, stale_locks } = game.tally;
        writeln!(
            out,
            "{stage:>5} {spawned:>10} {peak_live:>10} {recalled:>10} {kills:>10} \
             {stale_locks:>12} {micros:>10.1} {:>12}",
            heap.count_total
        )?;
    }
    Ok(writeln!(out, "\n{}\nchecksum {digest:016x}", game.pools.stats())?)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn output(seed: u64, scale: usize) -> Vec<String> {
        let mut out = Vec::new();
        report(&mut Game::new(seed, scale).unwrap(), &mut out).unwrap();
        String::from_utf8(out).unwrap().lines().map(String::from).collect()
    }

    #[test]
    fn a_seed_repeats_its_game() {
        assert_eq!(output(7, 1).last(), output(7, 1).last());
        assert_ne!(output(7, 1).last(), output(8, 1).last());
    }

    #[test]
    fn every_stage_has_action_and_allocates_nothing() {
        for stage in &output(3, 2)[1..=STAGES] {
            let figures: Vec<f64> =
                stage.split_whitespace().map(|figure| figure.parse().unwrap()).collect();
            assert!(figures[..6].iter().all(|&figure| figure > 0.0), "{stage}");
            assert_eq!(figures[7], 0.0, "{stage}");
        }
    }
}
