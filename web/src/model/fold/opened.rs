//! What the user has opened and closed.

use rustc_hash::FxHashMap;

/// How many members one unfolding takes out of a stack or a bundle.
const UNFOLD_COUNT: usize = 6;

/// Something that is folded.
#[derive(Debug, Clone, PartialEq)]
pub enum Fold {
    /// By its address or pattern.
    Module(String),
    /// By its pattern.
    Stack(String),
    /// Cards that share one card so that a graph fits, by a key that the graph gives them.
    Bundle(String),
    /// All that the graphs fold.
    All,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Folds {
    closed: FxHashMap<String, bool>,
    taken: FxHashMap<String, usize>,
    /// Whether the graphs give each resource a card.
    pub all_open: bool,
}

impl Folds {
    pub fn open(&mut self, fold: Fold) {
        match fold {
            Fold::Module(path) => drop(self.closed.insert(path, false)),
            Fold::Stack(key) | Fold::Bundle(key) => {
                *self.taken.entry(key).or_default() += UNFOLD_COUNT;
            }
            Fold::All => {
                self.closed.retain(|_, closed| !*closed);
                self.all_open = true;
            }
        }
    }

    pub fn close(&mut self, module: String) {
        self.closed.insert(module, true);
    }

    /// `None` if the user has neither opened nor closed the module.
    pub fn is_closed(&self, module: &str) -> Option<bool> {
        self.closed.get(module).copied()
    }

    /// How many members the user has taken out of the stack or bundle with this key. It is asked
    /// for every resource, so the key is only spelt once something has been unfolded.
    pub fn taken_from(&self, key: impl FnOnce() -> String) -> usize {
        if self.taken.is_empty() { 0 } else { self.taken.get(&key()).copied().unwrap_or(0) }
    }
}
