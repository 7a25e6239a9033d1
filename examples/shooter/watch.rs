//! `--watch`: the field on the left, and which slots of each container are live on the right.

use std::io::{self, IsTerminal};
use std::time::Duration;

use crossterm::style::Color;
use spawnpool::Handle;

use crate::Result;
use crate::data::STAGES;
use crate::game::{FRAMES_PER_STAGE, Game};
use crate::grid::HEIGHT;
use crate::objects::{Body, Ship};
use crate::terminal::{COLUMNS, ROWS, Screen, Terminal, quit_within};

const MAP_LEFT: usize = Ship::LANE as usize + 2;
const MAP_WIDTH: usize = COLUMNS - MAP_LEFT;

pub fn play(game: &mut Game) -> Result<()> {
    if !io::stdout().is_terminal() {
        return Err("--watch needs a terminal".into());
    }
    let _restore = Terminal::take()?;
    for (number, stage) in (1..).zip(&STAGES) {
        game.begin_stage(stage)?;
        for _ in 0..FRAMES_PER_STAGE {
            game.play_frame()?;
            let (stages, kills) = (STAGES.len(), game.tally.kills);
            draw(game, &format!("stage {number}/{stages}   kills {kills}   q quits"))?;
            if quit_within(Duration::from_millis(33))? {
                return Ok(());
            }
        }
        let recalled = game.end_stage();
        draw(game, &format!("stage {number} clear: {recalled} objects recalled"))?;
        if quit_within(Duration::from_millis(1200))? {
            break;
        }
    }
    Ok(())
}

fn draw(game: &Game, status: &str) -> io::Result<()> {
    let mut view = View::new(status);
    let bullets = game.bullets.iter().map(|(handle, bullet)| (handle, '\'', bullet.body));
    view.add("bullets: pool", Color::Cyan, game.bullets.capacity(), 7, bullets);
    let enemies = game.enemies.iter().map(|(handle, enemy)| (handle, enemy.glyph, enemy.body));
    view.add("enemies: weighted odds", Color::Red, game.enemies.capacity(), 2, enemies);
    let missiles = game.missiles.iter().map(|(handle, missile)| (handle, '!', missile.body));
    view.add("missiles: arena", Color::Green, game.missiles.capacity(), 1, missiles);
    let styles = [(Color::Yellow, 2), (Color::Magenta, 1)];
    for ((_, name, pool), (colour, rows)) in game.effects.pools().zip(styles) {
        let effects = pool.iter().map(|(handle, effect)| (handle, effect.glyph, effect.body));
        view.add(&format!("{name}: timed, recycled"), colour, pool.capacity(), rows, effects);
    }
    view.screen.write([game.ships[0].column as usize - 1, ROWS - 1], "/A\\".chars(), Color::White);
    view.screen.show()
}

struct View {
    screen: Screen,
    /// The row where the next container's map starts.
    map_top: usize,
}

impl View {
    fn new(status: &str) -> Self {
        let mut screen = Screen::blank();
        screen.write([0, 0], status.chars(), Color::White);
        (1..ROWS).for_each(|y| screen.write([Ship::LANE as usize, y], ['│'], Color::DarkGrey));
        Self { screen, map_top: 1 }
    }

    /// Draws a container's objects on the field, and a map of as many slots as fit in `rows`.
    fn add<T>(
        &mut self,
        title: &str,
        colour: Color,
        capacity: usize,
        rows: usize,
        objects: impl ExactSizeIterator<Item = (Handle<T>, char, Body)>,
    ) {
        let (title, shown) = (format!("{title} ({})", objects.len()), rows * MAP_WIDTH);
        self.screen.write([MAP_LEFT, self.map_top], title.chars(), colour);
        (0..capacity.min(shown)).for_each(|slot| self.mark_slot(slot, '·', Color::DarkGrey));
        for (handle, glyph, body) in objects {
            if let [x @ 0..Ship::LANE, y @ 0..HEIGHT] = body.cell() {
                self.screen.write([x as usize, y as usize + 1], [glyph], colour);
            }
            if handle.index() < shown {
                self.mark_slot(handle.index(), '■', colour);
            }
        }
        self.map_top += rows + 2;
    }

    fn mark_slot(&mut self, slot: usize, glyph: char, colour: Color) {
        let place = [MAP_LEFT + slot % MAP_WIDTH, self.map_top + 1 + slot / MAP_WIDTH];
        self.screen.write(place, [glyph], colour);
    }
}
