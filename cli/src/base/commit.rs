//! The files of one commit, read from the repository and never from the checkout.

use std::path::{Component, Path, PathBuf};

use super::git;

/// As many links as Linux follows in one path.
const MOST_LINKS: usize = 40;

pub struct Commit {
    pub root: PathBuf,
    /// What to call it, such as `origin/main`.
    pub name: String,
    pub id: String,
}

enum Entry {
    Folder,
    File(Vec<u8>),
    Link(PathBuf),
}

impl Commit {
    /// The commit that a branch, a tag or an id names.
    pub fn find(root: &Path, revision: &str) -> Result<Self, String> {
        let peeled = format!("{revision}^{{commit}}");
        let id = git::line(root, &[&"rev-parse", &"--verify", &"--end-of-options", &peeled])?;
        let name = match revision.strip_prefix("refs/remotes/") {
            Some(branch) => branch.to_owned(),
            None if revision == id => id.chars().take(12).collect(),
            None => revision.to_owned(),
        };
        Ok(Self { root: root.into(), name, id })
    }

    /// The file at a path from the root, through the commit's own links. `None` means that the
    /// commit has no such file: a broken link and content that was not fetched are errors.
    pub fn read(&self, path: &Path) -> Result<Option<Vec<u8>>, String> {
        let (mut reached, mut ahead) = (PathBuf::new(), path.to_owned());
        let (mut links, mut must_exist) = (0, false);
        loop {
            let mut steps = ahead.components();
            let Some(step) = steps.next() else { return Err("it is a folder".into()) };
            let mut rest = steps.as_path().to_owned();
            let is_last = rest.as_os_str().is_empty();
            match step {
                Component::CurDir => {}
                Component::ParentDir if reached.pop() => {}
                Component::Normal(name) => match self.entry(&reached.join(name))? {
                    Some(Entry::Folder) => reached.push(name),
                    Some(Entry::File(bytes)) if is_last => return Ok(Some(bytes)),
                    Some(Entry::Link(target)) if links < MOST_LINKS => {
                        (links, must_exist) = (links + 1, must_exist || is_last);
                        rest = target.components().chain(rest.components()).collect();
                    }
                    Some(Entry::Link(_)) => return Err("its links form a loop".into()),
                    _ if must_exist => return Err("it is a link to nothing".into()),
                    _ => return Ok(None),
                },
                _ => return Err("it is a link that leads out of the repository".into()),
            }
            ahead = rest;
        }
    }

    fn entry(&self, path: &Path) -> Result<Option<Entry>, String> {
        let listed = git::line(&self.root, &[&"ls-tree", &self.id, &"--", &path])?;
        let mut fields = listed.split([' ', '\t']);
        let (Some(mode), Some(id)) = (fields.next(), fields.nth(1)) else { return Ok(None) };
        let content = || {
            git::run(&self.root, &[&"cat-file", &"blob", &id]).map_err(|error| {
                format!(
                    "{error}; in a partial clone, let Git fetch it with {}=0",
                    git::NO_LAZY_FETCH
                )
            })
        };
        Ok(Some(match mode {
            "040000" => Entry::Folder,
            "120000" => Entry::Link(String::from_utf8_lossy(&content()?).into_owned().into()),
            "160000" => return Err(format!("{} is a submodule", path.display())),
            _ => Entry::File(content()?),
        }))
    }
}
