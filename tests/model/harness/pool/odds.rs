//! Which kinds a pool may hand out.

use spawnpool::PrefabError;

use super::super::lives::MOST_KINDS;

/// How many lives a kind may be ahead of its share, or behind it, over any stretch of deals.
const TOLERANCE: u128 = 3;

#[derive(Default)]
pub struct Odds {
    recipe: Vec<u32>,
    /// From `set_weights`.
    chosen: Option<Vec<u32>>,
    /// Since the weights last changed.
    dealt: [u128; MOST_KINDS],
    /// A pool keeps the orders of a mix after its recipe goes back to one kind.
    pub has_been_mix: bool,
}

impl Odds {
    pub fn new(recipe: &[u32], chosen: Option<Vec<u32>>) -> Self {
        let mut odds = Self { chosen, ..Self::default() };
        odds.follow_recipe(recipe);
        odds
    }

    pub fn follow_recipe(&mut self, weights: &[u32]) {
        self.recipe = weights.into();
        let kinds = self.kinds();
        self.chosen.take_if(|chosen| chosen.len() != kinds);
        self.dealt.fill(0);
        self.has_been_mix |= kinds > 1;
    }

    pub fn choose(&mut self, weights: &[u32]) -> Result<(), PrefabError> {
        if weights.len() != self.kinds() {
            return Err(PrefabError::WeightCount { weights: weights.len(), kinds: self.kinds() });
        }
        if weights.iter().all(|&weight| weight == 0) {
            return Err(PrefabError::NoWeight);
        }
        self.chosen = Some(weights.into());
        self.dealt.fill(0);
        Ok(())
    }

    pub fn kinds(&self) -> usize {
        self.recipe.len().max(1)
    }

    pub fn weights(&self) -> &[u32] {
        self.chosen.as_ref().unwrap_or(&self.recipe)
    }

    /// If no kind has weight, kind 0 has it all.
    pub fn weight_of(&self, kind: usize) -> u128 {
        match self.weights().iter().any(|&weight| weight > 0) {
            true => self.weights().get(kind).map_or(0, |&weight| weight.into()),
            false => (kind == 0).into(),
        }
    }

    fn weight_below(&self, end: usize) -> u128 {
        (0..end).map(|kind| self.weight_of(kind)).sum()
    }

    pub fn check_dealt(&mut self, kind: usize) {
        assert!(self.weight_of(kind) > 0, "kind {kind} has no weight");
        self.dealt[kind] += 1;
        let (deals, total) = (self.dealt.iter().sum::<u128>(), self.weight_below(self.kinds()));
        for (kind, dealt) in self.dealt.iter().enumerate().take(self.kinds()) {
            let error = (dealt * total).abs_diff(deals * self.weight_of(kind));
            assert!(error <= TOLERANCE * total, "{:?} dealt {:?}", self.weights(), self.dealt);
        }
    }

    /// The answers in `0..sides` must fall to the kinds in proportion to their weights.
    pub fn check_drawn(&self, kind: usize, answer: u32, sides: u32) {
        assert!(self.weight_of(kind) > 0, "kind {kind} has no weight");
        let total = self.weight_below(self.kinds());
        // Larger sums are rounded to fit a draw.
        if total <= u32::MAX.into() {
            assert_eq!(total % u128::from(sides), 0);
            let point = u128::from(answer) * total / u128::from(sides);
            assert!((self.weight_below(kind)..self.weight_below(kind + 1)).contains(&point));
        }
    }
}
