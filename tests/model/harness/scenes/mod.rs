//! A scene cache beside its model.

mod actions;
mod level;
mod model;

use actions::{Action, Load, Step};
pub use level::Level;
use level::{Event, RENUMBERING, is_cacheable};
use model::{Last, Model};
use spawnpool::{PreloadError, SceneCache, SceneKey, SwitchTicket};

use super::dice::Dice;
use super::runner::Subject;
use super::script::Verb;
use super::values::{Heap, Value, assert_holds};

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
        let (Self { cache, events, model, .. }, key) = (self, &step.key());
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
        let key = again.cloned().unwrap_or_else(|| step.key());
        self.tickets.push(self.cache.begin_switch(&key));
        if self.model.pending() != Some(&key) {
            self.model.cancel();
        }
        self.model.tickets.push((key, true));
    }

    /// One of the three latest tickets, and whether it is still good.
    fn take_ticket(&mut self, step: &Step) -> Option<(SwitchTicket, bool)> {
        let position = self.tickets.len().checked_sub(1 + step.ticket_age)?;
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
    type Action = Step;

    fn new(mut settings: Dice) -> Self {
        let capacity = settings.choose(&[0, 1, 2, 3, 4, 5]);
        Self {
            cache: SceneCache::new(capacity),
            events: Vec::new(),
            model: Model { capacity: capacity.max(1), ..Model::default() },
            tickets: Vec::new(),
            loads: 0,
        }
    }

    fn action(verb: Verb, dice: &mut Dice) -> Step {
        Step::new(verb, dice)
    }

    fn step(&mut self, step: Step) {
        let step = &step;
        match step.action {
            Action::Load(method) => self.load(method, step),
            Action::Insert => self.insert(&step.key()),
            Action::Remove => self.remove(&step.key()),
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

    fn check(&mut self, _: &mut Dice) {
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
