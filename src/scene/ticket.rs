//! Switches whose load takes several frames.

use core::error::Error;
use core::fmt;

use super::{Scene, SceneCache, SceneKey, SceneName};

/// A switch that is waiting for its scene, from [`SceneCache::begin_switch`]. It borrows nothing
/// and can go to another thread. Drop it to give up, as when the load fails.
#[derive(Debug)]
#[must_use = "the switch happens when the ticket is passed to `finish_switch`"]
pub struct SwitchTicket {
    key: SceneKey,
    switches: u64,
}

impl SwitchTicket {
    /// The scene to load. O(1).
    pub fn key(&self) -> &SceneKey {
        &self.key
    }
}

/// A scene arrived after the cache had switched, or begun to switch, somewhere else.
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
    /// frame. The active scene stays active until [`finish_switch`](Self::finish_switch). O(1).
    ///
    /// Any later switch, begun or done, puts the ticket out of date, so a slow load never pulls
    /// the player out of where they went meanwhile. Switching to the active scene does nothing, so
    /// to stay put, drop the ticket. To skip the load of a cached scene, ask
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
        self.switches += 1;
        SwitchTicket { key: name.into().to_key(), switches: self.switches }
    }

    /// [`finish_switch`](Self::finish_switch) with a context. O(1).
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
        if ticket.switches == self.switches {
            Ok(self.enter(ticket.key, scene, context))
        } else {
            Err(Superseded { key: ticket.key, scene })
        }
    }
}
