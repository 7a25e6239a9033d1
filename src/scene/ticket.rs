//! Switches whose load takes several frames.

#[cfg(target_has_atomic = "ptr")]
use alloc::sync::Arc;
use core::error::Error;
use core::fmt;

use super::Scene;
use super::cache::SceneCache;
use super::key::{SceneKey, SceneName};

/// A switch that is waiting for its scene, from [`SceneCache::begin_switch`]. It borrows nothing
/// and can go to another thread. Drop it to give up, as when the load fails.
#[derive(Debug)]
#[must_use = "the switch happens when the ticket is passed to `finish_switch`"]
pub struct SwitchTicket {
    key: SceneKey,
    switch: u64,
    _claim: Claim,
}

impl SwitchTicket {
    /// The scene to load. O(1).
    pub fn key(&self) -> &SceneKey {
        &self.key
    }
}

/// A cache's record of the tickets that it gave out.
#[derive(Default)]
pub(super) struct Tickets {
    /// How many switches were begun, which is also the number of the latest.
    begun: u64,
    /// The latest switch, until it is finished, overtaken or cancelled.
    open: Option<(SceneKey, Claim)>,
}

/// Shared by a switch and its tickets, so that the cache can tell when all of them were dropped.
#[derive(Clone, Debug, Default)]
struct Claim(#[cfg(target_has_atomic = "ptr")] Arc<()>);

impl Claim {
    #[cfg(target_has_atomic = "ptr")]
    fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    #[cfg(not(target_has_atomic = "ptr"))]
    fn is_shared(&self) -> bool {
        true
    }
}

/// A scene arrived for a switch that was overtaken, cancelled, or finished by another ticket. To
/// keep the scene for later, pass it to [`SceneCache::insert`].
#[non_exhaustive]
pub struct Superseded<S> {
    /// What the ticket was for.
    pub key: SceneKey,
    /// The scene, which was never enabled.
    pub scene: S,
}

impl<S> fmt::Debug for Superseded<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Superseded").field("key", &self.key).finish_non_exhaustive()
    }
}

impl<S> fmt::Display for Superseded<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "scene {:?} finished loading after a later switch", self.key.base())
    }
}

impl<S> Error for Superseded<S> {}

impl<S> SceneCache<S> {
    /// Starts a switch whose scene you load yourself, on a thread, in a future or a little each
    /// frame. The active scene stays active until [`finish_switch`](Self::finish_switch). O(1), and
    /// it copies the name.
    ///
    /// Any later switch to another scene, begun or done, puts the ticket out of date, so a slow
    /// load never pulls the player out of where they went meanwhile. Asking again for the
    /// [`pending`](Self::pending) scene gives another ticket for the same switch, and the first one
    /// to be finished wins.
    ///
    /// Switching to the active scene does nothing, so to stay put, drop the ticket or call
    /// [`cancel_switch`](Self::cancel_switch). To skip the load of a cached scene, ask
    /// [`contains`](Self::contains) first.
    ///
    /// ```
    /// use spawnpool::{Scene, SceneCache};
    ///
    /// struct Level(String);
    /// impl Scene for Level {}
    ///
    /// let mut scenes = SceneCache::new(2);
    /// let ticket = scenes.begin_switch("cave");
    /// let name = ticket.key().base().to_owned();
    /// let loading = std::thread::spawn(move || Level(name));
    /// // Frames go by, until `loading.is_finished()`.
    /// let cave = scenes.finish_switch(ticket, loading.join().unwrap())?;
    /// assert_eq!(cave.0, "cave");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn begin_switch<'k>(&mut self, name: impl Into<SceneName<'k>>) -> SwitchTicket {
        let name = name.into();
        if self.pending().map(SceneName::from) != Some(name) {
            self.tickets.begun += 1;
            self.tickets.open = None;
        }
        let (key, claim) =
            self.tickets.open.get_or_insert_with(|| (name.to_key(), Claim::default()));
        SwitchTicket { key: key.clone(), switch: self.tickets.begun, _claim: claim.clone() }
    }

    /// The scene that a switch is waiting for, if there is one. O(1).
    ///
    /// A switch stops being pending when it is finished, overtaken or cancelled, or when its last
    /// ticket is dropped. A target without atomic pointers cannot see the drop, so call
    /// [`cancel_switch`](Self::cancel_switch) there.
    ///
    /// ```
    /// # use spawnpool::SceneCache;
    /// # struct Level;
    /// let mut scenes = SceneCache::<Level>::new(2);
    /// let mut loads = Vec::new();
    /// for _frame in 0..3 {
    ///     if scenes.pending().is_none() {
    ///         loads.push(scenes.begin_switch("cave"));
    ///     }
    /// }
    /// assert_eq!((loads.len(), scenes.pending().unwrap().base()), (1, "cave"));
    ///
    /// loads.clear(); // the load failed, so the next frame would try again
    /// assert_eq!(scenes.pending(), None);
    /// ```
    pub fn pending(&self) -> Option<&SceneKey> {
        self.tickets.open.as_ref().filter(|(_, claim)| claim.is_shared()).map(|(key, _)| key)
    }

    /// Puts every ticket out of date, wherever it is, and returns what was pending. O(1).
    ///
    /// ```
    /// # use spawnpool::{Scene, SceneCache};
    /// # struct Level;
    /// # impl Scene for Level {}
    /// let mut scenes = SceneCache::new(2);
    /// let ticket = scenes.begin_switch("cave");
    /// assert_eq!(scenes.cancel_switch().unwrap().base(), "cave"); // the player turned back
    /// assert!(scenes.finish_switch(ticket, Level).is_err());
    /// ```
    pub fn cancel_switch(&mut self) -> Option<SceneKey> {
        self.tickets.open.take().filter(|(_, claim)| claim.is_shared()).map(|(key, _)| key)
    }

    /// [`finish_switch`](Self::finish_switch) with a context.
    ///
    /// # Errors
    /// Hands the scene back, with no event, if the ticket is out of date.
    pub fn finish_switch_with<C>(
        &mut self,
        ticket: SwitchTicket,
        scene: S,
        context: &mut C,
    ) -> Result<&mut S, Superseded<S>>
    where
        S: Scene<C>,
    {
        // A ticket from before a save was loaded could have the right number by chance.
        if ticket.switch == self.tickets.begun && self.pending() == Some(&ticket.key) {
            Ok(self.enter_loaded(ticket.key, scene, context))
        } else {
            Err(Superseded { key: ticket.key, scene })
        }
    }
}
