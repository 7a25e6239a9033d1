//! What a scene cache's scripts can do.

use spawnpool::SceneKey;

use super::super::dice::Dice;
use super::super::script::Verb;

#[derive(Clone, Copy, Debug)]
pub enum Action {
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
pub enum Load {
    Switch,
    Reload,
    Preload,
}

/// An action with its arguments.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub action: Action,
    base: &'static str,
    parts: &'static [&'static str],
    /// The name that the loader fails for.
    pub broken: Option<&'static str>,
    /// Which of the tickets in hand, counted from the latest.
    pub ticket_age: usize,
    pub capacity: usize,
}

impl Step {
    pub fn new(verb: Verb, dice: &mut Dice) -> Self {
        let actions: &[Action] = match verb {
            Verb::Spawn => &[Action::Load(Load::Switch)],
            Verb::SpawnMany => &[Action::Load(Load::Preload), Action::Insert],
            Verb::End => &[Action::Remove, Action::Load(Load::Preload), Action::FinishSwitch],
            Verb::EndMany => &[Action::DropTicket, Action::CancelSwitch],
            Verb::Filter => &[Action::Renumber, Action::Resume],
            Verb::EndAll => &[Action::Clear, Action::Resume],
            Verb::Resize => &[Action::SetCapacity],
            Verb::Replace | Verb::Adjust => &[Action::Load(Load::Reload)],
            Verb::Special => &[Action::BeginSwitch, Action::BeginSwitch, Action::FinishSwitch],
            Verb::Wear => &[Action::SaveAndLoad],
            Verb::Copy => &[Action::TrySave],
        };
        Self {
            action: dice.choose(actions),
            base: dice.choose(&["field", "town", "cave", "hud"]),
            parts: dice.choose(&[&[][..], &[], &["hud"], &["map", "hud"], &["hud", "map"]]),
            broken: dice.choose(&[Some("field"), Some("map"), None, None, None, None]),
            ticket_age: dice.choose(&[0, 0, 1, 2]),
            capacity: dice.count(),
        }
    }

    pub fn key(&self) -> SceneKey {
        SceneKey::merged(self.base, self.parts.iter().copied())
    }

    pub fn load_fails(&self) -> bool {
        self.broken.is_some_and(|name| name == self.base || self.parts.contains(&name))
    }
}
