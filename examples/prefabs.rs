//! Prefabs by path, pooled and unpooled, with children that go back along with their parent.

use std::error::Error;

use spawnpool::{InstantiateError, PoolHandle, PoolManager, Prefab};

/// Children form a list through their handles, so no object owns a `Vec`.
#[derive(Clone, Default)]
struct Node {
    child_paths: &'static [&'static str],
    first_child: PoolHandle<Node>,
    next_sibling: PoolHandle<Node>,
}

/// Stands for reading an asset file.
fn load(path: &str) -> Result<Prefab<Node>, &'static str> {
    println!("loading {path}");
    let with_children = |child_paths| Prefab::new(Node { child_paths, ..Node::default() });
    match path {
        "fx/flame" => Ok(with_children(&[])),
        "parts/turret" => Ok(with_children(&["fx/flame"])),
        "ships/fighter" => Ok(with_children(&["fx/flame", "parts/turret"])),
        // There is only one, and it is large: not worth keeping once it is gone.
        "ships/flagship" => Ok(with_children(&["parts/turret"; 4]).unpooled()),
        _ => Err("no such asset"),
    }
}

fn spawn(
    pools: &mut PoolManager<Node>,
    path: &str,
) -> Result<PoolHandle<Node>, InstantiateError<&'static str>> {
    let (parent, node) = pools.instantiate(path, load)?;
    for child_path in node.child_paths {
        let child = spawn(pools, child_path).inspect_err(|_| _ = despawn(pools, parent))?;
        pools[child].next_sibling = std::mem::replace(&mut pools[parent].first_child, child);
    }
    Ok(parent)
}

/// Releases a root and all below it, and returns how many objects that was.
fn despawn(pools: &mut PoolManager<Node>, root: PoolHandle<Node>) -> usize {
    let Some(mut child) = pools.get(root).map(|node| node.first_child) else { return 0 };
    let mut released = usize::from(pools.release(root));
    while let Some(next) = pools.get(child).map(|node| node.next_sibling) {
        released += despawn(pools, child);
        child = next;
    }
    released
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut pools = PoolManager::new();
    let fighter = spawn(&mut pools, "ships/fighter")?;
    spawn(&mut pools, "ships/fighter")?;
    let flagship = spawn(&mut pools, "ships/flagship")?;
    if let Err(error) = spawn(&mut pools, "ships/figther") {
        println!("{error}");
    }
    println!("\n{}", pools.stats());

    println!("a fighter took {} objects with it", despawn(&mut pools, fighter));
    println!("the flagship took {}", despawn(&mut pools, flagship));
    println!("despawning it again took {}", despawn(&mut pools, flagship));
    assert_eq!((pools.len(), pools.pool("ships/flagship")?.capacity()), (4, 0));
    print!("\n{}", pools.stats());
    Ok(())
}
