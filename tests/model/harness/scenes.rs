use serde::{Deserialize, Serialize};
use spawnpool::{PreloadError, Scene, SceneCache, SceneKey, SwitchTicket};

use super::script::{Op, Verb};
use super::values::{Heap, Value, ledger};
use super::{Subject, assert_holds};

#[derive(Clone, Copy, Debug)]
enum Action {
    Load(Load),
    Insert,
    Remove,
    Clear,
    SetCapacity,
    BeginSwitch,
    FinishSwitch,
    DropTicket,
    CancelSwitch,
    /// Gives every scene a new id through `iter_mut`.
    Renumber,
    /// Goes on with a loaded save, and leaves it suspended.
    SaveAndLoad,
    Resume,
    /// Saves and loads, and discards the result.
    TrySave,
}

/// The methods that take a loader.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Load {
    Switch,
    Reload,
    Preload,
}

/// An operation in a scene cache's terms.
struct Step {
    action: Action,
    key: SceneKey,
    /// The name that the loader fails for.
    broken: Option<&'static str>,
    /// Which of the tickets in hand.
    ticket: usize,
    capacity: usize,
}

/// Takes one choice out of `entropy`, and leaves the rest for the next.
fn choose<T: Copy>(entropy: &mut usize, choices: &[T]) -> T {
    let choice = choices[*entropy % choices.len()];
    *entropy /= choices.len();
    choice
}

impl Step {
    fn new(op: Op) -> Self {
        let actions: &[Action] = match op.verb {
            Verb::Spawn => &[Action::Load(Load::Switch)],
            Verb::SpawnMany => &[Action::Load(Load::Preload), Action::Insert],
            Verb::End => &[Action::Remove, Action::Load(Load::Preload), Action::FinishSwitch],
            Verb::EndMany => &[Action::DropTicket, Action::CancelSwitch],
            Verb::Filter => &[Action::Renumber, Action::Resume],
            Verb::EndAll => &[Action::Clear, Action::Resume],
            Verb::Resize => &[Action::SetCapacity],
            Verb::Replace => &[Action::Load(Load::Reload)],
            Verb::Special => &[Action::BeginSwitch, Action::BeginSwitch, Action::FinishSwitch],
            Verb::Wear => &[Action::SaveAndLoad],
            Verb::Copy | Verb::Arm => &[Action::TrySave],
        };
        let (method, subject) = (&mut usize::from(op.how), &mut usize::from(op.n));
        let base = choose(subject, &["field", "town", "cave", "hud"]);
        let parts: &[&str] =
            choose(subject, &[&[], &[], &["hud"], &["map", "hud"], &["hud", "map"]]);
        Self {
            action: choose(method, actions),
            key: SceneKey::merged(base, parts.iter().copied()),
            broken: choose(method, &[Some("field"), Some("map"), None, None, None, None]),
            ticket: *subject,
            capacity: op.count(),
        }
    }

    fn load_fails(&self) -> bool {
        let is_broken = |name: &str| self.broken == Some(name);
        is_broken(self.key.base()) || self.key.parts().iter().any(|part| is_broken(part))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Event {
    Enable(u32),
    Disable(u32),
    Evict(u32),
}

/// Each load has its own id, and every fifth is uncacheable.
#[derive(Serialize, Deserialize)]
struct Level {
    id: Heap,
    #[serde(skip)]
    enabled: bool,
    /// Whether it has been disabled since it was loaded.
    #[serde(skip)]
    was_left: bool,
}

const UNCACHEABLE_EVERY: u32 = 5;

/// Added to an id, it leaves the level as cacheable as it was.
const RENUMBERING: u32 = 1_000 * UNCACHEABLE_EVERY;

fn is_cacheable(id: u32) -> bool {
    id % UNCACHEABLE_EVERY != 0
}

impl Level {
    fn new(id: u32) -> Self {
        Self { id: Heap::new(id), enabled: false, was_left: false }
    }

    fn id(&self) -> u32 {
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

/// What the most recently used scene is.
#[derive(Clone, Copy, Default, PartialEq)]
enum Last {
    #[default]
    Cached,
    Active,
    Suspended,
}

#[derive(Default)]
struct Model {
    /// From least to most recently used.
    scenes: Vec<(SceneKey, u32)>,
    last: Last,
    capacity: usize,
    events: Vec<Event>,
    /// For each ticket in hand, its key and whether it is still good.
    tickets: Vec<(SceneKey, bool)>,
}

impl Model {
    fn position(&self, key: &SceneKey) -> Option<usize> {
        self.scenes.iter().position(|(other, _)| other == key)
    }

    fn last_if(&self, state: Last) -> Option<&(SceneKey, u32)> {
        self.scenes.last().filter(|_| self.last == state)
    }

    fn is_current(&self, key: &SceneKey) -> bool {
        self.last != Last::Cached && self.position(key) == Some(self.scenes.len() - 1)
    }

    fn pending(&self) -> Option<&SceneKey> {
        self.tickets.iter().find(|(_, is_good)| *is_good).map(|(key, _)| key)
    }

    fn cancel(&mut self) {
        self.tickets.iter_mut().for_each(|(_, is_good)| *is_good = false);
    }

    fn evict(&mut self, position: usize) {
        self.events.push(Event::Evict(self.scenes.remove(position).1));
    }

    fn evict_down_to(&mut self, len: usize) {
        (len..self.scenes.len()).for_each(|_| self.evict(0));
    }

    fn disable(&mut self) {
        self.events.extend(self.last_if(Last::Active).map(|&(_, id)| Event::Disable(id)));
        self.last = Last::Cached;
    }

    fn leave(&mut self) {
        self.cancel();
        let had_current = self.last != Last::Cached;
        self.disable();
        if had_current && !is_cacheable(self.scenes.last().unwrap().1) {
            self.evict(self.scenes.len() - 1);
        }
    }

    fn resume(&mut self) -> Option<u32> {
        if let Some(&(_, id)) = self.last_if(Last::Suspended) {
            self.events.push(Event::Enable(id));
            self.last = Last::Active;
        }
        self.last_if(Last::Active).map(|&(_, id)| id)
    }

    /// Switches to the cached scene, or to a fresh one with the id `loaded`.
    fn switch(&mut self, key: &SceneKey, loaded: Option<u32>) -> u32 {
        if loaded.is_none() && self.is_current(key) {
            return self.resume().unwrap();
        }
        self.leave();
        let cached = self.position(key);
        let id = loaded.unwrap_or_else(|| self.scenes.remove(cached.unwrap()).1);
        if let (Some(replaced), Some(_)) = (cached, loaded) {
            self.evict(replaced);
        }
        self.evict_down_to(self.capacity - 1);
        self.scenes.push((key.clone(), id));
        self.last = Last::Active;
        self.events.push(Event::Enable(id));
        id
    }

    fn can_preload(&self) -> bool {
        self.capacity > 1 || self.last == Last::Cached
    }

    /// Puts the cached scene, or else a fresh one with the id `loaded`, behind the current one.
    fn preload(&mut self, key: &SceneKey, loaded: u32) {
        if !self.is_current(key) {
            let id = self.position(key).map_or(loaded, |cached| self.scenes.remove(cached).1);
            self.evict_down_to(self.capacity - 1);
            let position = self.scenes.len() - usize::from(self.last != Last::Cached);
            self.scenes.insert(position, (key.clone(), id));
        }
    }
}

pub struct Checked {
    cache: SceneCache<Level>,
    events: Vec<Event>,
    model: Model,
    tickets: Vec<SwitchTicket>,
    /// The id of the latest level.
    loads: u32,
}

impl Checked {
    fn next_id(&mut self) -> u32 {
        self.loads += 1;
        self.loads
    }

    fn load(&mut self, method: Load, step: &Step) {
        let id = self.next_id();
        let (Self { cache, events, model, .. }, key) = (self, &step.key);
        let load = |name: &str, _: &mut Vec<Event>| {
            if step.broken == Some(name) { Err(()) } else { Ok(Level::new(id)) }
        };
        let (is_plain, merge) = (key.parts().is_empty(), |_: &mut Level, _| {});
        let needs_load = method == Load::Reload || model.position(key).is_none();
        let fails = needs_load && step.load_fails();
        if method == Load::Preload {
            let preloaded = match is_plain {
                true => cache.preload_with(key.base(), events, load),
                false => cache.preload_merged_with(key, events, load, merge),
            };
            let fits = !needs_load || model.can_preload();
            assert_eq!(preloaded, if fits && fails { Err(()) } else { Ok(fits) });
            if fits && !fails {
                model.preload(key, id);
            }
            return;
        }
        let switched = match (method, is_plain) {
            (Load::Reload, true) => cache.reload_with(key.base(), events, load),
            (Load::Reload, false) => cache.reload_merged_with(key, events, load, merge),
            (_, true) => cache.switch_to_with(key.base(), events, load),
            (_, false) => cache.switch_to_merged_with(key, events, load, merge),
        };
        let expected = (!fails).then(|| model.switch(key, needs_load.then_some(id)));
        assert_eq!(switched.ok().map(|level| level.id()), expected);
    }

    fn insert(&mut self, key: &SceneKey) {
        let id = self.next_id();
        let is_cached = self.model.position(key).is_some();
        match self.cache.insert_with(key, Level::new(id), &mut self.events) {
            Ok(level) => {
                assert!(level.id() == id && !is_cached && self.model.can_preload());
                self.model.preload(key, id);
            }
            Err(error) => {
                assert_eq!(matches!(error, PreloadError::AlreadyCached(_)), is_cached);
                assert!(is_cached || !self.model.can_preload());
                assert_eq!(error.into_scene().id(), id);
            }
        }
    }

    fn remove(&mut self, key: &SceneKey) {
        let Self { cache, events, model, .. } = self;
        let removed = cache.remove_with(key, events).map(|level| level.id());
        if model.is_current(key) {
            model.disable();
        }
        assert_eq!(removed, model.position(key).map(|position| model.scenes.remove(position).1));
    }

    fn begin_switch(&mut self, step: &Step) {
        // Often the pending scene again, which few random keys would be.
        let again = self.model.pending().filter(|_| step.broken.is_some());
        let key = again.unwrap_or(&step.key).clone();
        self.tickets.push(self.cache.begin_switch(&key));
        if self.model.pending() != Some(&key) {
            self.model.cancel();
        }
        self.model.tickets.push((key, true));
    }

    /// One of the three latest tickets, and whether it is still good.
    fn take_ticket(&mut self, step: &Step) -> Option<(SwitchTicket, bool)> {
        let age = choose(&mut step.ticket.clone(), &[0, 0, 1, 2]);
        let position = self.tickets.len().checked_sub(1 + age)?;
        let (ticket, (key, is_good)) =
            (self.tickets.remove(position), self.model.tickets.remove(position));
        assert_eq!(*ticket.key(), key);
        Some((ticket, is_good))
    }

    fn finish_switch(&mut self, step: &Step) {
        let Some((ticket, is_good)) = self.take_ticket(step) else { return };
        let (key, id) = (ticket.key().clone(), self.next_id());
        let finished = self.cache.finish_switch_with(ticket, Level::new(id), &mut self.events);
        assert_eq!(finished.is_ok(), is_good);
        if is_good {
            self.model.switch(&key, Some(id));
        }
    }

    fn renumber(&mut self) {
        let mut expected = self.model.scenes.iter_mut();
        for (key, level) in self.cache.iter_mut() {
            let (expected_key, id) = expected.next().unwrap();
            assert_eq!((key, level.id()), (&*expected_key, *id));
            *id += RENUMBERING;
            level.id.set(*id);
        }
        assert!(expected.next().is_none());
    }

    fn loaded_save(&self) -> SceneCache<Level> {
        postcard::from_bytes(&postcard::to_stdvec(&self.cache).unwrap()).unwrap()
    }

    fn forget_tickets(&mut self) {
        self.tickets.clear();
        self.model.tickets.clear();
    }
}

impl Subject for Checked {
    fn new(setup: u8) -> Self {
        let capacity = choose(&mut setup.into(), &[0, 1, 2, 3, 4, 5]);
        Self {
            cache: SceneCache::new(capacity),
            events: Vec::new(),
            model: Model { capacity: capacity.max(1), ..Model::default() },
            tickets: Vec::new(),
            loads: 0,
        }
    }

    fn step(&mut self, op: Op) {
        let step = &Step::new(op);
        match step.action {
            Action::Load(method) => self.load(method, step),
            Action::Insert => self.insert(&step.key),
            Action::Remove => self.remove(&step.key),
            Action::Clear => {
                self.cache.clear_with(&mut self.events);
                self.model.leave();
                self.model.evict_down_to(0);
            }
            Action::SetCapacity => {
                self.cache.set_capacity_with(step.capacity, &mut self.events);
                self.model.capacity = step.capacity.max(1);
                self.model.evict_down_to(self.model.capacity);
            }
            Action::BeginSwitch => self.begin_switch(step),
            Action::FinishSwitch => self.finish_switch(step),
            Action::DropTicket => drop(self.take_ticket(step)),
            Action::CancelSwitch => {
                assert_eq!(self.cache.cancel_switch().as_ref(), self.model.pending());
                self.model.cancel();
            }
            Action::Renumber => self.renumber(),
            Action::SaveAndLoad => {
                self.cache = self.loaded_save();
                self.forget_tickets();
                if self.model.last == Last::Active {
                    self.model.last = Last::Suspended;
                }
            }
            Action::Resume => {
                let resumed = self.cache.resume_with(&mut self.events).map(|level| level.id());
                assert_eq!(resumed, self.model.resume());
            }
            Action::TrySave => assert_eq!(contents(&self.loaded_save()), self.model.scenes),
        }
    }

    fn check(&mut self, _: Op) {
        let Self { cache, events, model, .. } = self;
        cache.check_invariants();
        assert_eq!(std::mem::take(events), std::mem::take(&mut model.events));
        assert_eq!(contents(cache), model.scenes);
        let active = cache.active_key().cloned().zip(cache.active().map(Level::id));
        assert_eq!(active.as_ref(), model.last_if(Last::Active));
        assert_eq!(cache.suspended_key(), model.last_if(Last::Suspended).map(|(key, _)| key));
        assert_eq!(cache.pending(), model.pending());
        for (key, level) in cache.iter() {
            assert_eq!(cache.get(key).map(Level::id), Some(level.id()));
            assert_eq!(level.enabled, cache.active_key() == Some(key));
            assert!(is_cacheable(level.id()) || !level.was_left, "an uncacheable scene stayed");
        }
        assert_eq!((cache.len(), cache.capacity()), (model.scenes.len(), model.capacity));
        assert_holds::<Heap>(cache.len());
    }

    fn recover(&mut self) {
        let last = match (self.cache.active_key(), self.cache.suspended_key()) {
            (Some(_), _) => Last::Active,
            (_, Some(_)) => Last::Suspended,
            _ => Last::Cached,
        };
        let (scenes, capacity) = (contents(&self.cache), self.cache.capacity());
        self.model = Model { scenes, last, capacity, ..Model::default() };
        self.events.clear();
        self.forget_tickets();
    }

    fn outcome(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.cache).unwrap()
    }
}

fn contents(cache: &SceneCache<Level>) -> Vec<(SceneKey, u32)> {
    cache.iter().map(|(key, level)| (key.clone(), level.id())).collect()
}
