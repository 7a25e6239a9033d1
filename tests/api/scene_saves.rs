use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use serde_json::json;
use spawnpool::save::{LoadError, SavedScenes};
use spawnpool::{Scene, SceneCache, SceneKey};

use crate::formats::Format::{self, Json};

thread_local!(static EVENTS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// The events since they were last asked for.
fn events() -> String {
    EVENTS.take().join(" ")
}

#[derive(Serialize, Deserialize, Debug, PartialEq)]
struct Level {
    name: String,
}

impl Scene for Level {
    fn on_enable(&mut self, (): &mut ()) {
        EVENTS.with_borrow_mut(|events| events.push(format!("+{}", self.name)));
    }
    fn on_disable(&mut self, (): &mut ()) {
        EVENTS.with_borrow_mut(|events| events.push(format!("-{}", self.name)));
    }
    fn on_evict(&mut self, _: &SceneKey, (): &mut ()) {
        EVENTS.with_borrow_mut(|events| events.push(format!("evict:{}", self.name)));
    }
    fn cacheable(&self) -> bool {
        self.name != "battle"
    }
}

type Cache = SceneCache<Level>;

fn load(name: &str) -> Result<Level, ()> {
    Ok(Level { name: name.into() })
}

/// A full cache of `town`, a merged `field` and `active`, in that order.
fn cache(active: &str) -> Cache {
    let mut scenes = Cache::new(3);
    scenes.switch_to(active, load).unwrap();
    scenes.switch_to("town", load).unwrap();
    scenes.switch_to_merged(&SceneKey::merged("field", ["map", "hud"]), load, |_, _| {}).unwrap();
    scenes.switch_to(active, load).unwrap();
    events();
    scenes
}

#[test]
fn a_cache_loads_silently_and_resumes_only_its_active_scene() {
    for format in Format::ALL {
        let original = cache("cave");
        let mut loaded: Cache = format.convert(&original);
        assert!(loaded.iter().eq(original.iter()) && loaded.capacity() == 3, "{format:?}");
        assert_eq!((loaded.active_key(), loaded.suspended_key()), (None, original.active_key()));
        assert_eq!(format.write(&loaded), format.write(&original));
        assert_eq!(events(), "");

        assert!(loaded.resume().is_some() && loaded.resume().is_some());
        assert_eq!((loaded.active_key(), loaded.suspended_key()), (original.active_key(), None));
        drop(loaded);
        assert_eq!(events(), "+cave -cave");
    }
}

#[test]
fn a_cache_with_no_active_scene_or_no_limit_loads() {
    for format in Format::ALL {
        let mut original = Cache::new(usize::MAX);
        assert_eq!(format.convert::<Cache>(&original).capacity(), usize::MAX);
        original.preload("cave", load).unwrap();
        let mut loaded: Cache = format.convert(&original);
        assert!(loaded.resume().is_none() && loaded.contains("cave"));
    }
    assert_eq!(events(), "");
}

#[test]
fn events_stay_paired_whatever_comes_before_resuming() {
    let check = |active, first: fn(&mut Cache), expected: &str| {
        let mut loaded: Cache = Json.convert(&cache(active));
        events();
        first(&mut loaded);
        loaded.resume();
        drop(loaded);
        assert_eq!(events(), expected);
    };
    check("cave", |scenes| _ = scenes.switch_to("town", load), "+town -town");
    check("battle", |scenes| _ = scenes.switch_to("town", load), "evict:battle +town -town");
    check("battle", |scenes| _ = scenes.switch_to("battle", |_| Err(())), "+battle -battle");
    check("cave", |scenes| _ = scenes.reload("cave", load), "evict:cave +cave -cave");
    check("cave", |scenes| _ = scenes.remove("cave"), "");
    check("cave", |scenes| _ = scenes.preload("inn", load), "evict:town +cave -cave");
    check("cave", |scenes| scenes.set_capacity(1), "evict:town evict:field +cave -cave");
    check("cave", Cache::clear, "evict:town evict:field evict:cave");
    check("cave", |scenes| *scenes = Json.convert(scenes), "+cave -cave");
    check("cave", |scenes| *scenes = Cache::new(1), "");
}

#[test]
fn a_ticket_from_before_the_load_is_refused() {
    let mut original = Cache::new(2);
    let old = original.begin_switch("cave");
    let mut loaded: Cache = Json.convert(&original);
    assert_eq!(loaded.pending(), None);
    let _new = loaded.begin_switch("town");
    assert!(loaded.finish_switch(old, load("cave").unwrap()).is_err());
}

#[test]
fn the_saved_fields_are_fixed_and_checked() {
    let entry = |base, parts: &[&str]| {
        let key = json!({"base": base, "parts": parts});
        json!({"key": key, "scene": {"name": base}})
    };
    let save = |capacity: u32, scenes| {
        let state = json!({"capacity": capacity, "last_is_active": true, "scenes": scenes});
        json!({"format_version": 2, "state": state})
    };
    let scenes = vec![entry("town", &[]), entry("field", &["hud", "map"]), entry("cave", &[])];
    assert_eq!(serde_json::to_value(cache("cave")).unwrap(), save(3, scenes.clone()));

    let twins = vec![entry("field", &["hud", "map"]), entry("field", &["map", "hud", "map"])];
    for (damaged, cause) in [
        (save(2, scenes), "there are 3 scenes for a capacity of 2"),
        (save(0, vec![]), "capacity is 0"),
        (save(1, vec![]), "a scene is active, but there are no scenes"),
        (save(2, twins), r#"two scenes have the key SceneKey { base: "field""#),
    ] {
        let error = serde_json::from_value::<SavedScenes<Level>>(damaged).unwrap().restore();
        assert!(matches!(error, Err(LoadError::Corrupt(text)) if text.contains(cause)), "{cause}");
    }
}
