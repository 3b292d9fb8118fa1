//! Where a plan lies, which decides the rules, waivers and baseline entries that are for it.

/// What the file system says of an input. Every path is absolute. A host with no files leaves it
/// empty, and the input's name is then its only path.
#[derive(Debug, Clone, Default)]
pub struct Whereabouts {
    /// The input's real path, then any that lead to it through links.
    pub paths: Vec<String>,
    /// The top folder of the repository.
    pub repository: Option<String>,
    /// The other folders that a path may start from: the policy's, the baseline's, the current one.
    pub folders: Vec<String>,
}
