use std::cell::RefCell;
use std::rc::Rc;

use spawnpool::{Scene, SceneCache, SceneKey};

type Log = Rc<RefCell<Vec<String>>>;

struct Logged(String, Log);

impl Scene for Logged {
    fn on_enable(&mut self, (): &mut ()) {
        self.1.borrow_mut().push(format!("+{}", self.0));
    }
    fn on_disable(&mut self, (): &mut ()) {
        self.1.borrow_mut().push(format!("-{}", self.0));
    }
    fn on_evict(&mut self, key: &SceneKey, (): &mut ()) {
        self.1.borrow_mut().push(format!("evict:{}", key.base()));
    }
    fn cacheable(&self) -> bool {
        self.0 != "battle"
    }
}

type Cache = SceneCache<Box<dyn Scene>>;
type Loaded = Result<Box<dyn Scene>, String>;

/// A cache, a loader that fails for "broken", and the events since they were last asked for.
fn setup(capacity: usize) -> (Cache, impl Fn(&str) -> Loaded, impl Fn() -> String) {
    let log = Log::default();
    let reader = Rc::clone(&log);
    let load = move |name: &str| -> Loaded {
        if name == "broken" {
            Err(name.into())
        } else {
            Ok(Box::new(Logged(name.into(), log.clone())))
        }
    };
    (SceneCache::new(capacity), load, move || reader.take().join(" "))
}

#[test]
fn events_pair_up_from_the_first_load_to_the_drop() {
    let (mut scenes, load, events) = setup(2);
    for name in ["a", "a", "b", "a", "c"] {
        scenes.switch_to(name, &load).unwrap();
    }
    assert_eq!(events(), "+a -a +b -b +a -a evict:b +c");
    scenes.reload("c", &load).unwrap();
    drop(scenes);
    assert_eq!(events(), "-c evict:c +c -c");
}

#[test]
fn a_failed_load_changes_nothing() {
    let (mut scenes, load, events) = setup(1);
    scenes.switch_to("a", &load).unwrap();
    let part_way = SceneKey::merged("b", ["a", "broken"]);
    assert!(scenes.switch_to("broken", &load).is_err() && scenes.reload("a", |_| Err(())).is_err());
    assert!(scenes.switch_to_merged(&part_way, &load, |_, _| {}).is_err());
    assert_eq!((events().as_str(), scenes.active_key().unwrap().base()), ("+a", "a"));
}

#[test]
fn an_uncacheable_scene_goes_before_a_good_one() {
    let (mut scenes, load, events) = setup(2);
    for name in ["field", "battle", "town"] {
        scenes.switch_to(name, &load).unwrap();
    }
    assert_eq!(events(), "+field -field +battle -battle evict:battle +town");
    assert!(
        scenes.contains("field") && scenes.get("battle").is_none() && scenes.get("town").is_some()
    );
}

#[test]
fn each_set_of_sub_scenes_is_one_entry() {
    let (mut scenes, load, _) = setup(9);
    let mut merges = 0;
    for parts in [&["hud", "map"][..], &["map", "hud", "map"], &["hud"], &["hudmap"], &[]] {
        scenes
            .switch_to_merged(&SceneKey::merged("a", parts.iter().copied()), &load, |_, _| {
                merges += 1
            })
            .unwrap();
    }
    assert_eq!((scenes.len(), merges, scenes.contains("a")), (4, 4, true));
    scenes.reload_merged(&SceneKey::merged("a", ["hud"]), &load, |_, _| merges += 1).unwrap();
    assert_eq!((scenes.len(), merges), (4, 5));
}

#[test]
fn remove_shrink_and_clear_fire_their_events() {
    let (mut scenes, load, events) = setup(4);
    for name in ["a", "b", "c", "d"] {
        scenes.switch_to(name, &load).unwrap();
    }
    events();
    assert!(scenes.get_mut("a").is_some() && scenes.get_mut("z").is_none());
    scenes.set_capacity(3);
    assert!(scenes.remove("d").is_some() && scenes.active().is_none() && !scenes.is_empty());
    scenes.clear();
    assert_eq!((events().as_str(), scenes.is_empty()), ("evict:a -d evict:b evict:c", true));
}

#[test]
fn a_late_load_does_not_pull_the_player_back() {
    let (mut scenes, load, events) = setup(3);
    scenes.switch_to("menu", &load).unwrap();
    let slow = scenes.begin_switch("cave");
    assert!(scenes.active_mut().is_some());
    let quick = scenes.begin_switch("town");
    scenes.finish_switch(quick, load("town").unwrap()).unwrap();
    let late = scenes.finish_switch(slow, load("cave").unwrap()).err().unwrap();
    assert_eq!(late.to_string(), r#"scene "cave" finished loading after a later switch"#);
    assert_eq!(events(), "+menu -menu +town");
}

#[test]
fn a_future_can_carry_the_ticket() {
    use std::task::{Context, Poll, Waker};

    let (mut scenes, load, events) = setup(2);
    scenes.switch_to("menu", &load).unwrap();
    let (ticket, mut frames_needed) = (scenes.begin_switch("cave"), 0..3);
    let mut loading = std::pin::pin!(async {
        std::future::poll_fn(|_| frames_needed.next().map_or(Poll::Ready(()), |_| Poll::Pending))
            .await;
        (load(ticket.key().base()).unwrap(), ticket)
    });
    let (scene, ticket) = loop {
        match loading.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(loaded) => break loaded,
            Poll::Pending => assert_eq!(scenes.active_key().unwrap().base(), "menu"),
        }
    };
    scenes.finish_switch(ticket, scene).unwrap();
    assert_eq!(events(), "+menu -menu +cave");
}

fn names<S>(scenes: &SceneCache<S>) -> Vec<&str> {
    scenes.iter().map(|(key, _)| key.base()).collect()
}

#[test]
fn asking_on_every_frame_still_arrives() {
    let (mut scenes, load, events) = setup(2);
    let [first, second, _third] = [(); 3].map(|()| scenes.begin_switch("cave"));
    assert_eq!(scenes.pending(), Some(first.key()));
    assert!(scenes.finish_switch(first, load("cave").unwrap()).is_ok());
    assert_eq!(scenes.pending(), None);
    let _again = scenes.begin_switch("cave");
    assert!(scenes.finish_switch(second, load("cave").unwrap()).is_err());
    assert_eq!(events(), "+cave");
}

#[test]
fn a_switch_is_pending_until_its_last_ticket_is_dropped_or_it_is_cancelled() {
    let (mut scenes, load, _) = setup(2);
    let [first, second] = [(); 2].map(|()| scenes.begin_switch("cave"));
    drop(first);
    assert!(scenes.pending().is_some());
    std::thread::spawn(|| drop(second)).join().unwrap();
    assert!(scenes.pending().is_none() && scenes.cancel_switch().is_none());

    let cancelled = scenes.begin_switch("cave");
    assert_eq!(scenes.cancel_switch().as_ref(), Some(cancelled.key()));
    let retry = scenes.begin_switch("cave");
    assert!(scenes.finish_switch(cancelled, load("cave").unwrap()).is_err());
    assert!(scenes.finish_switch(retry, load("cave").unwrap()).is_ok());
}

#[test]
fn a_preload_leaves_the_active_scene_and_the_pending_switch_alone() {
    let (mut scenes, load, events) = setup(3);
    scenes.switch_to("menu", &load).unwrap();
    let ticket = scenes.begin_switch("cave");
    assert_eq!(scenes.preload("a", &load), Ok(true));
    assert_eq!(scenes.preload_merged(&SceneKey::merged("b", ["hud"]), &load, |_, _| {}), Ok(true));
    assert_eq!(scenes.preload("a", |_| Err(())), Ok(true));
    assert!(scenes.preload("broken", &load).is_err());
    assert_eq!((names(&scenes), events().as_str()), (vec!["b", "a", "menu"], "+menu"));

    assert!(scenes.insert("c", load("c").unwrap()).is_ok());
    assert_eq!((names(&scenes), events().as_str()), (vec!["a", "c", "menu"], "evict:b"));
    assert!(scenes.finish_switch(ticket, load("cave").unwrap()).is_ok());
}

#[test]
fn a_scene_that_cannot_be_preloaded_is_handed_back() {
    let (mut scenes, load, events) = setup(1);
    scenes.switch_to("menu", &load).unwrap();
    assert_eq!(scenes.preload("cave", |_| Err(())), Ok(false));
    let no_room = scenes.insert("cave", load("cave").unwrap()).err().unwrap();
    assert_eq!(no_room.to_string(), "the cache has room only for its active scene");
    let cached = scenes.insert("menu", no_room.into_scene()).err().unwrap();
    assert_eq!(cached.to_string(), "a scene with that name is already cached");
    assert_eq!((names(&scenes), events().as_str()), (vec!["menu"], "+menu"));
}

#[test]
fn an_uncacheable_scene_goes_despite_a_panic() {
    enum Faulty {
        Disable { cacheable: bool },
        Cacheable,
    }
    impl Scene<u32> for Faulty {
        fn on_disable(&mut self, _: &mut u32) {
            assert!(matches!(self, Self::Cacheable), "injected");
        }
        fn on_evict(&mut self, _: &SceneKey, evictions: &mut u32) {
            *evictions += 1;
        }
        fn cacheable(&self) -> bool {
            let Self::Disable { cacheable } = self else { panic!("injected") };
            *cacheable
        }
    }
    type Leave = fn(&mut SceneCache<Faulty>, &mut u32);
    let check = |scene, leave: Leave, stays: bool| {
        let (mut scenes, mut evictions) = (SceneCache::new(3), 0);
        scenes.insert_with("cached", Faulty::Cacheable, &mut evictions).unwrap();
        scenes.switch_to_with("left", &mut evictions, |_, _| Ok::<_, ()>(scene)).unwrap();
        assert_eq!(crate::panic_message(|| leave(&mut scenes, &mut evictions)), "injected");
        assert_eq!((scenes.contains("left"), evictions), (stays, u32::from(!stays)));
        assert!(scenes.active().is_none() && scenes.contains("cached"));
    };
    let ways: [Leave; 4] = [
        |scenes, count| _ = scenes.switch_to_with("cached", count, |_, _| Err(())),
        |scenes, count| {
            _ = scenes.reload_with("left", count, |_, _| Ok::<_, ()>(Faulty::Cacheable))
        },
        |scenes, count| scenes.clear_with(count),
        |scenes, count| _ = scenes.remove_with("left", count),
    ];
    for leave in ways {
        check(Faulty::Disable { cacheable: false }, leave, false);
        check(Faulty::Disable { cacheable: true }, leave, true);
    }
    check(Faulty::Cacheable, ways[0], false);
}
