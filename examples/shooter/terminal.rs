//! Coloured text on the terminal, and the key that quits.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::style::{Color, Print, ResetColor, SetForegroundColor};
use crossterm::{cursor, execute, queue, terminal};

pub const COLUMNS: usize = 80;
pub const ROWS: usize = 24;

/// Puts the terminal back when dropped, so also after an error or a panic.
pub struct Terminal;

impl Terminal {
    pub fn take() -> io::Result<Self> {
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

pub fn quit_within(wait: Duration) -> io::Result<bool> {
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

pub struct Screen([[(char, Color); COLUMNS]; ROWS]);

impl Screen {
    pub fn blank() -> Self {
        Self([[(' ', Color::Reset); COLUMNS]; ROWS])
    }

    pub fn write(
        &mut self,
        [x, y]: [usize; 2],
        text: impl IntoIterator<Item = char>,
        colour: Color,
    ) {
        self.0[y][x..].iter_mut().zip(text).for_each(|(cell, glyph)| *cell = (glyph, colour));
    }

    /// Shows as much as fits.
    pub fn show(&self) -> io::Result<()> {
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
