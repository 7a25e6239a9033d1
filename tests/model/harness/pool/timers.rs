//! The actions on timers.

use spawnpool::{Handle, UpdateError};

use super::super::dice::Targets;
use super::super::ledger;
use super::super::values::Value;
use super::Checked;
use super::snapshot::Snapshot;

impl<V: Value, const HOOK: bool, const OVERWRITES: bool> Checked<V, HOOK, OVERWRITES> {
    /// Returns whether the handle is live.
    pub(super) fn note_timer(&mut self, handle: Handle<V>, ticks: u32) -> bool {
        let due = self.model.now + u64::from(ticks.max(1));
        self.model.lives.live.get_mut(&handle).map(|life| life.due = Some(due)).is_some()
    }

    pub(super) fn release_each_within(&mut self, targets: Targets, most_ticks: u32) {
        for (position, handle) in (0..).zip(self.model.lives.pick_many(targets)) {
            let ticks = most_ticks.saturating_sub(position % 20);
            let cause = self.pool.try_get(handle).err().map(UpdateError::Lookup);
            assert_eq!(self.pool.try_release_after(handle, ticks).err(), cause);
            assert_eq!(self.note_timer(handle, ticks), cause.is_none());
        }
    }

    pub(super) fn tick_with(&mut self, ticks: u32) {
        let Self { pool, model, .. } = self;
        let mut due = model.lives.due_by(model.now + u64::from(ticks)).into_iter();
        let released = pool.tick_with(ticks, |handle, object| {
            assert_eq!(Some(handle), due.next(), "earliest first, then in slot order");
            assert_eq!(Some(object.id()), model.lives.id(handle).map(V::shows));
            self.shown_to_callback = Some(handle);
            ledger::user_code();
            self.shown_to_callback = None;
        });
        assert_eq!(due.len(), 0);
        assert_eq!(released, self.note_ticks(ticks));
    }

    /// Returns how many lives that ends.
    pub(super) fn note_ticks(&mut self, ticks: u32) -> usize {
        self.model.now += u64::from(ticks);
        self.model.lives.end_each(&self.model.lives.due_by(self.model.now))
    }

    /// Each slot with a timer, and when it is due.
    fn timers(&self) -> impl Iterator<Item = (usize, u64)> {
        let live = self.model.lives.live.iter();
        live.filter_map(|(handle, life)| Some((handle.index(), life.due?)))
    }

    pub(super) fn check_timers(&self, snapshot: &Snapshot) {
        let left = self.timers().map(|(slot, due)| (slot, due - self.model.now));
        assert_eq!(snapshot.parts.timers, left.collect::<Vec<_>>());
    }

    /// A panic stops the clock early, but at the same tick for every timer.
    pub(super) fn recover_clock(&mut self, snapshot: &Snapshot) {
        let first = self.timers().zip(&snapshot.parts.timers).next();
        if let Some(((_, due), (_, left))) = first {
            assert!(due - left >= self.model.now, "the clock went back");
            self.model.now = due - left;
        }
        if let Some(handle) = self.shown_to_callback.take() {
            let due = self.model.lives.live.get(&handle).and_then(|life| life.due);
            assert_eq!(due, Some(self.model.now), "it stays live until the next tick");
        }
        self.check_timers(snapshot);
    }
}
