//! How hard to fold.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Level {
    /// More siblings than this are stacked.
    pub(super) max_siblings: usize,
    pub(super) stack_lookalikes: bool,
    pub(super) stack_types: bool,
    pub(super) close_from_depth: usize,
}

impl Level {
    /// Only what the user has closed is folded.
    pub const NONE: Self = Self {
        max_siblings: usize::MAX,
        stack_lookalikes: false,
        stack_types: false,
        close_from_depth: usize::MAX,
    };
    /// Many instances of a block or a module call are stacked.
    pub const MANY_INSTANCES: Self = Self { max_siblings: 6, ..Self::NONE };
    /// So are many module calls that hold the same blocks.
    pub const MANY_LOOKALIKES: Self = Self { stack_lookalikes: true, ..Self::MANY_INSTANCES };
    /// Two of either are enough.
    pub const ALL_INSTANCES: Self = Self { max_siblings: 1, ..Self::MANY_LOOKALIKES };

    /// From the gentlest.
    pub(super) const FOR_LISTS: [Self; 5] = [
        Self::MANY_INSTANCES,
        Self::MANY_LOOKALIKES,
        Self::MANY_LOOKALIKES.by_type(),
        Self::MANY_LOOKALIKES.by_type().closed_from(2),
        Self::MANY_LOOKALIKES.closed_from(1),
    ];
    pub(super) const HARDEST: Self = Self::MANY_LOOKALIKES.by_type().closed_from(1);

    /// The resources of one type in a module count as siblings.
    pub const fn by_type(self) -> Self {
        Self { stack_types: true, ..self }
    }

    /// The modules at this depth are closed.
    pub const fn closed_from(self, depth: usize) -> Self {
        Self { close_from_depth: depth, ..self }
    }

    /// Whether a fold can hide which block a resource is.
    pub fn hides_names(self) -> bool {
        self.stack_types || self.close_from_depth != usize::MAX
    }
}
