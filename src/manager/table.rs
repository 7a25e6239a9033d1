use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::PoolManager;
use crate::pool::Stats;
use crate::recipe::Recipe;

impl<T, R: Recipe<T>> PoolManager<T, R> {
    /// Every pool's [`Stats`], ready to print. O(pools), and it allocates. To read the same numbers
    /// without allocating, call `stats` on each of the [`pools`](Self::pools).
    ///
    /// ```
    /// let mut pools = spawnpool::PoolManager::new();
    /// pools.register("bullets", ())?;
    /// pools.acquire("bullets")?;
    /// assert_eq!(pools.stats().to_string(), "\
    /// pool          live       idle       peak      grown
    /// bullets          1          4          1          0
    /// ");
    /// # Ok::<(), spawnpool::ManagerError>(())
    /// ```
    pub fn stats(&self) -> StatsTable<'_> {
        StatsTable { rows: self.pools().map(|(_, name, pool)| (name, pool.stats())).collect() }
    }
}

/// Each pool's name and numbers, from [`PoolManager::stats`]. `Display` prints a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatsTable<'a> {
    /// One for each pool, in the manager's order.
    pub rows: Vec<(&'a str, Stats)>,
}

impl fmt::Display for StatsTable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Escaped, so that a name cannot add a row or send the terminal a command.
        let names: Vec<String> =
            self.rows.iter().map(|(name, _)| name.escape_debug().to_string()).collect();
        let widest = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
        let width = widest.clamp("pool".len(), 200);
        writeln!(
            f,
            "{:width$} {:>10} {:>10} {:>10} {:>10}",
            "pool", "live", "idle", "peak", "grown"
        )?;
        for (name, (_, Stats { live, idle, peak, grown })) in names.iter().zip(&self.rows) {
            writeln!(f, "{name:width$} {live:>10} {idle:>10} {peak:>10} {grown:>10}")?;
        }
        Ok(())
    }
}
