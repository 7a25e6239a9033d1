//! Field, battle, field. Each scene owns its pools, the field is merged with its HUD, and the
//! battle loads on another thread while the field goes on.

use std::error::Error;
use std::thread;
use std::time::Duration;

use spawnpool::{Pool, PoolManager, Scene, SceneCache, SceneKey};

/// The context that scene events can reach.
#[derive(Default)]
struct Jukebox {
    playing: Option<&'static str>,
}

struct Stage {
    music: &'static str,
    /// Objects are just positions here.
    pools: PoolManager<u32>,
    widgets: Vec<&'static str>,
    worth_keeping: bool,
}

impl Scene<Jukebox> for Stage {
    fn on_enable(&mut self, jukebox: &mut Jukebox) {
        println!("  play {}", jukebox.playing.insert(self.music));
    }

    fn on_disable(&mut self, jukebox: &mut Jukebox) {
        println!("  stop {}", jukebox.playing.take().unwrap_or("nothing"));
    }

    fn on_evict(&mut self, key: &SceneKey, _: &mut Jukebox) {
        println!("  drop {} and its {} live objects", key.base(), self.pools.len());
    }

    fn cacheable(&self) -> bool {
        self.worth_keeping
    }
}

type LoadError = Box<dyn Error + Send + Sync>;

fn load(name: &str) -> Result<Stage, LoadError> {
    println!("  load {name}");
    let mut stage =
        Stage { music: "", pools: PoolManager::new(), widgets: Vec::new(), worth_keeping: true };
    match name {
        "field" => {
            stage.music = "meadow theme";
            stage.pools.register("villagers", 0)?;
        }
        "hud" => stage.widgets.extend(["minimap", "quest log"]),
        "battle" => {
            thread::sleep(Duration::from_millis(40));
            (stage.music, stage.worth_keeping) = ("battle theme", false);
            stage.pools.register_pool("monsters", Pool::from_prefab(0, 16))?;
        }
        _ => return Err(format!("no scene is named {name:?}").into()),
    }
    Ok(stage)
}

fn merge(base: &mut Stage, part: Stage) {
    base.widgets.extend(part.widgets);
}

fn main() -> Result<(), LoadError> {
    let (mut scenes, mut jukebox) = (SceneCache::new(3), Jukebox::default());
    let field_key = SceneKey::merged("field", ["hud"]);

    println!("to the field");
    let field =
        scenes.switch_to_merged_with(&field_key, &mut jukebox, |name, _| load(name), merge)?;
    let (villager, _) = field.pools.acquire("villagers")?;

    println!("to battle, in the background");
    let ticket = scenes.begin_switch("battle");
    let loading = thread::spawn(|| load("battle"));
    let mut steps = 0;
    while !loading.is_finished() {
        let field = scenes.active_mut().ok_or("the field is still active")?;
        field.pools[villager] += 1;
        steps += 1;
        thread::sleep(Duration::from_millis(5));
    }
    let battle = loading.join().map_err(|_| "the loader panicked")??;
    let battle = scenes.finish_switch_with(ticket, battle, &mut jukebox)?;
    battle.pools.pool_mut("monsters")?.acquire_many(3, |_, _| {})?;

    println!("back to the field");
    let field =
        scenes.switch_to_merged_with(&field_key, &mut jukebox, |name, _| load(name), merge)?;
    assert_eq!(field.pools[villager], steps);
    println!("  the villager is still {steps} steps along, under the {:?}", field.widgets);

    println!("quit");
    scenes.clear_with(&mut jukebox);
    Ok(())
}
