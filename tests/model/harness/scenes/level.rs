//! A scene that reports its events.

use serde::{Deserialize, Serialize};
use spawnpool::{Scene, SceneKey};

use super::super::ledger;
use super::super::values::{Heap, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Enable(u32),
    Disable(u32),
    Evict(u32),
}

/// Each load has its own id, and every fifth is uncacheable.
#[derive(Serialize, Deserialize)]
pub struct Level {
    pub id: Heap,
    #[serde(skip)]
    pub enabled: bool,
    /// Whether it has been disabled since it was loaded.
    #[serde(skip)]
    pub was_left: bool,
}

const UNCACHEABLE_EVERY: u32 = 5;

/// Added to an id, it leaves the level as cacheable as it was.
pub const RENUMBERING: u32 = 1_000 * UNCACHEABLE_EVERY;

pub fn is_cacheable(id: u32) -> bool {
    id % UNCACHEABLE_EVERY != 0
}

impl Level {
    pub fn new(id: u32) -> Self {
        Self { id: Heap::new(id), enabled: false, was_left: false }
    }

    pub fn id(&self) -> u32 {
        self.id.id()
    }

    fn report(&mut self, events: &mut Vec<Event>, event: fn(u32) -> Event, was: bool, is: bool) {
        assert_eq!(std::mem::replace(&mut self.enabled, is), was, "events out of turn");
        self.was_left |= was;
        events.push(event(self.id()));
        ledger::user_code();
    }
}

impl Scene<Vec<Event>> for Level {
    fn on_enable(&mut self, events: &mut Vec<Event>) {
        self.report(events, Event::Enable, false, true);
    }
    fn on_disable(&mut self, events: &mut Vec<Event>) {
        self.report(events, Event::Disable, true, false);
    }
    fn on_evict(&mut self, _: &SceneKey, events: &mut Vec<Event>) {
        self.report(events, Event::Evict, false, false);
    }
    fn cacheable(&self) -> bool {
        ledger::user_code();
        is_cacheable(self.id())
    }
}
