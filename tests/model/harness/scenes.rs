use spawnpool::{Scene, SceneCache, SceneKey, SwitchTicket};

use super::script::{Op, Verb};
use super::values::{Heap, Value, ledger};
use super::{Subject, assert_holds};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Event {
    Enable(u32),
    Disable(u32),
    Evict(u32),
}

/// Each load has its own id, and every fifth is uncacheable.
struct Level {
    id: Heap,
    enabled: bool,
}

fn is_cacheable(id: u32) -> bool {
    id % 5 != 0
}

impl Level {
    fn report(&mut self, events: &mut Vec<Event>, event: fn(u32) -> Event, was: bool, is: bool) {
        assert_eq!(std::mem::replace(&mut self.enabled, is), was, "events out of turn");
        events.push(event(self.id.id()));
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
        is_cacheable(self.id.id())
    }
}

/// Scenes from least to most recently used. If one is active, it is the last.
#[derive(Default)]
struct Model {
    scenes: Vec<(SceneKey, u32)>,
    has_active: bool,
    capacity: usize,
    events: Vec<Event>,
    /// Whether the latest ticket is still good.
    awaiting: bool,
}

impl Model {
    fn position(&self, key: &SceneKey) -> Option<usize> {
        self.scenes.iter().position(|(other, _)| other == key)
    }

    fn active(&self) -> Option<&(SceneKey, u32)> {
        self.scenes.last().filter(|_| self.has_active)
    }

    fn evict(&mut self, position: usize) {
        self.events.push(Event::Evict(self.scenes.remove(position).1));
    }

    fn evict_down_to(&mut self, len: usize) {
        (len..self.scenes.len()).for_each(|_| self.evict(0));
    }

    fn leave(&mut self) {
        self.awaiting = false;
        if let Some(&(_, id)) = self.active() {
            self.has_active = false;
            self.events.push(Event::Disable(id));
            if !is_cacheable(id) {
                self.evict(self.scenes.len() - 1);
            }
        }
    }

    /// Switches to the cached scene, or to a fresh one with the id `loaded`.
    fn switch(&mut self, key: &SceneKey, loaded: Option<u32>) {
        if loaded.is_none() && self.active().is_some_and(|(active, _)| active == key) {
            return;
        }
        self.leave();
        let cached = self.position(key);
        let id = loaded.unwrap_or_else(|| self.scenes.remove(cached.unwrap()).1);
        if let (Some(replaced), Some(_)) = (cached, loaded) {
            self.evict(replaced);
        }
        self.evict_down_to(self.capacity - 1);
        self.scenes.push((key.clone(), id));
        self.has_active = true;
        self.events.push(Event::Enable(id));
    }
}

pub struct Checked {
    cache: SceneCache<Level>,
    events: Vec<Event>,
    model: Model,
    tickets: Vec<SwitchTicket>,
    loads: u32,
}

impl Subject for Checked {
    fn new(setup: u8) -> Self {
        let capacity = usize::from(setup % 6);
        let model = Model { capacity: capacity.max(1), ..Model::default() };
        Self {
            cache: SceneCache::new(capacity),
            events: Vec::new(),
            model,
            tickets: Vec::new(),
            loads: 0,
        }
    }

    fn step(&mut self, op: Op) {
        let Self { cache, events, model, tickets, loads } = self;
        let parts =
            [&[][..], &[], &["hud"], &["map", "hud"], &["hud", "map"]][usize::from(op.n / 4 % 5)];
        let key = SceneKey::merged(
            ["field", "town", "cave", "hud"][usize::from(op.n % 4)],
            parts.iter().copied(),
        );
        *loads += u32::from(op.verb != Verb::Copy);
        let (id, plain) = (*loads, key.parts().is_empty());
        let failing = ["field", "map"].get(usize::from(op.how % 8)).copied();
        let level = || Level { id: Heap::new(id), enabled: false };
        let load = |name: &str, _: &mut Vec<Event>| {
            if failing == Some(name) { Err(()) } else { Ok(level()) }
        };
        let loads_fail = failing.is_some_and(|name| key.base() == name || parts.contains(&name));
        match op.verb {
            Verb::Spawn | Verb::SpawnMany | Verb::Filter | Verb::Replace => {
                let reloads = op.verb == Verb::Replace;
                let switched = match (reloads, plain) {
                    (false, true) => cache.switch_to_with(key.base(), events, load),
                    (false, false) => cache.switch_to_merged_with(&key, events, load, |_, _| {}),
                    (true, true) => cache.reload_with(key.base(), events, load),
                    (true, false) => cache.reload_merged_with(&key, events, load, |_, _| {}),
                };
                let loaded = (reloads || model.position(&key).is_none()).then_some(id);
                let expected = (loaded.is_none() || !loads_fail).then(|| {
                    model.switch(&key, loaded);
                    model.active().unwrap().1
                });
                assert_eq!(switched.ok().map(|level| level.id.id()), expected);
            }
            Verb::End | Verb::EndMany => {
                let removed = cache.remove_with(&key, events).map(|level| level.id.id());
                if let Some(&(_, id)) = model.active().filter(|(active, _)| *active == key) {
                    model.events.push(Event::Disable(id));
                    model.has_active = false;
                }
                assert_eq!(
                    removed,
                    model.position(&key).map(|position| model.scenes.remove(position).1)
                );
            }
            Verb::EndAll => {
                cache.clear_with(events);
                model.leave();
                model.evict_down_to(0);
            }
            Verb::Resize => {
                cache.set_capacity_with(op.count(), events);
                model.capacity = op.count().max(1);
                model.evict_down_to(model.capacity);
            }
            Verb::Special => {
                tickets.push(cache.begin_switch(&key));
                model.awaiting = true;
            }
            Verb::Wear => {
                let level = level();
                let Some(ticket) = tickets.pop() else { return };
                let (key, is_good) = (ticket.key().clone(), std::mem::take(&mut model.awaiting));
                assert_eq!(cache.finish_switch_with(ticket, level, events).is_ok(), is_good);
                if is_good {
                    model.switch(&key, Some(id));
                }
            }
            Verb::Copy | Verb::Arm => {}
        }
    }

    fn check(&mut self, _: Op) {
        let Self { cache, events, model, .. } = self;
        cache.check_invariants();
        assert_eq!(std::mem::take(events), std::mem::take(&mut model.events));
        assert_eq!(contents(cache), model.scenes);
        assert_eq!(
            cache.active_key().cloned().zip(cache.active().map(|level| level.id.id())).as_ref(),
            model.active()
        );
        assert!(cache.iter().all(|(key, level)| cache.contains(key)
            && level.enabled == (cache.active_key() == Some(key))));
        assert_eq!((cache.len(), cache.capacity()), (model.scenes.len(), model.capacity));
        assert_holds::<Heap>(cache.len());
    }

    fn recover(&mut self) {
        let (scenes, has_active) = (contents(&self.cache), self.cache.active().is_some());
        self.model =
            Model { scenes, has_active, capacity: self.cache.capacity(), ..Model::default() };
        self.events.clear();
        self.tickets.clear();
    }

    fn outcome(&self) -> Vec<u8> {
        format!("{:?}", contents(&self.cache)).into_bytes()
    }
}

fn contents(cache: &SceneCache<Level>) -> Vec<(SceneKey, u32)> {
    cache.iter().map(|(key, level)| (key.clone(), level.id.id())).collect()
}
