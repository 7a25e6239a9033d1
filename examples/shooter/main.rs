//! A five-stage shooter that plays itself. The pooling is all in `game.rs`.

mod data;
mod game;
mod grid;
mod objects;
mod report;
mod terminal;
mod watch;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

use game::Game;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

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

fn run() -> Result<()> {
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
    if watch { watch::play(&mut game) } else { report::play(&mut game, &mut io::stdout()) }
}
