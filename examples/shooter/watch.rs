//! `--watch`: the field on the left, and which slots of each pool are live on the right.

use std::error::Error;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::style::{Color, Print, ResetColor, SetForegroundColor};
use crossterm::{cursor, execute, queue, terminal};

use crate::game::{FRAMES_PER_STAGE, Game, HEIGHT, LANE, STAGES};

const SCREEN: [usize; 2] = [80, HEIGHT as usize + 2];
const MAP_LEFT: usize = LANE as usize + 2;
const MAP_WIDTH: usize = SCREEN[0] - MAP_LEFT;

/// Each pool's name, how it hands out slots, its colour, and the rows its map gets.
const MAPS: [(&str, &str, Color, usize); 4] = [
    ("bullets", "round robin", Color::Cyan, 8),
    ("enemies", "random pick", Color::Red, 4),
    ("missiles", "packed", Color::Green, 1),
    ("sparks", "recycled", Color::Yellow, 2),
];

pub fn play(game: &mut Game) -> Result<(), Box<dyn Error>> {
    if !io::stdout().is_terminal() {
        return Err("--watch needs a terminal".into());
    }
    let _restore = Terminal::take()?;
    for stage in 1..=STAGES {
        game.begin_stage(stage)?;
        for _ in 0..FRAMES_PER_STAGE {
            game.play_frame()?;
            draw(game, &format!("stage {stage}/{STAGES}   kills {}   q quits", game.tally.kills))?;
            if quit_within(Duration::from_millis(33))? {
                return Ok(());
            }
        }
        let recalled = game.end_stage();
        draw(game, &format!("stage {stage} clear: recall_all took back {recalled} objects"))?;
        if quit_within(Duration::from_millis(1200))? {
            break;
        }
    }
    Ok(())
}

/// Puts the terminal back when dropped, so also after an error or a panic.
struct Terminal;

impl Terminal {
    fn take() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let taken = Self;
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(taken)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // There is nowhere left to report a failure.
        let _ = execute!(io::stdout(), ResetColor, cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

fn quit_within(wait: Duration) -> io::Result<bool> {
    let end = Instant::now() + wait;
    while event::poll(end.saturating_duration_since(Instant::now()))? {
        if let Event::Key(key) = event::read()? {
            let interrupt =
                key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL;
            if interrupt || matches!(key.code, KeyCode::Char('q') | KeyCode::Esc) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

struct Screen([[(char, Color); SCREEN[0]]; SCREEN[1]]);

impl Screen {
    fn write(&mut self, [x, y]: [usize; 2], text: impl IntoIterator<Item = char>, colour: Color) {
        self.0[y][x..].iter_mut().zip(text).for_each(|(cell, glyph)| *cell = (glyph, colour));
    }

    /// Shows as much as fits.
    fn show(&self) -> io::Result<()> {
        let (columns, rows) = terminal::size()?;
        let mut frame = Vec::new();
        for (y, row) in (0..rows).zip(&self.0) {
            queue!(frame, cursor::MoveTo(0, y))?;
            for run in row[..row.len().min(columns.into())].chunk_by(|a, b| a.1 == b.1) {
                let text: String = run.iter().map(|cell| cell.0).collect();
                queue!(frame, SetForegroundColor(run[0].1), Print(text))?;
            }
        }
        io::stdout().write_all(&frame)?;
        io::stdout().flush()
    }
}

fn draw(game: &Game, status: &str) -> Result<(), Box<dyn Error>> {
    let mut screen = Screen([[(' ', Color::Reset); SCREEN[0]]; SCREEN[1]]);
    screen.write([0, 0], status.chars(), Color::White);
    (1..SCREEN[1]).for_each(|y| screen.write([LANE as usize, y], ['│'], Color::DarkGrey));
    let mut top = 1;
    for (name, order, colour, rows) in MAPS {
        let pool = game.pools.pool(name)?;
        for actor in pool.values() {
            if let [x @ 0..LANE, y @ 0..HEIGHT] = actor.cell() {
                screen.write([x as usize, y as usize + 1], [actor.glyph], colour);
            }
        }
        screen.write([MAP_LEFT, top], format!("{name}: {order} ({})", pool.len()).chars(), colour);
        for slot in 0..pool.capacity().min(rows * MAP_WIDTH) {
            let (glyph, colour) =
                pool.get_by_index(slot).map_or(('·', Color::DarkGrey), |_| ('■', colour));
            screen.write(
                [MAP_LEFT + slot % MAP_WIDTH, top + 1 + slot / MAP_WIDTH],
                [glyph],
                colour,
            );
        }
        top += rows + 2;
    }
    screen.write(
        [game.ships[0].column as usize - 1, HEIGHT as usize + 1],
        "/A\\".chars(),
        Color::White,
    );
    Ok(screen.show()?)
}
