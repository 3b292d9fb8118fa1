//! Which policy and baseline are in force: the checkout's, or those that a change cannot edit.

use std::path::{Path, PathBuf};

use planlens_core::SettingsFile;

use crate::args::{LayerArgs, PolicyArgs};
use crate::base::{self, Commit};
use crate::input::read_file;
use crate::{Failure, repository};

const POLICY_FILE: &str = "planlens.toml";

#[derive(Default)]
pub struct PolicyFiles {
    pub central: Vec<SettingsFile>,
    pub policy: Option<SettingsFile>,
    pub baseline: Option<SettingsFile>,
    /// The folders that the last policy and the baseline are in.
    pub folders: Vec<PathBuf>,
    /// How they differ from what the checkout would lead one to expect.
    pub notices: Vec<String>,
}

impl PolicyFiles {
    pub fn choose(args: &PolicyArgs) -> Result<Self, Failure> {
        let here = repository::here();
        let root = here.as_deref().and_then(repository::root_of);
        let commit = args.policy_ref.as_deref().map(|name| named_commit(root, name)).transpose()?;
        let mut files = Self::default();
        let LayerArgs { config, central, no_config } = &args.layers;
        let (own, earlier) = config.split_last().unzip();
        for path in central.iter().chain(earlier.unwrap_or_default()) {
            let layer = files.central_layer(path, commit.as_ref())?;
            // A download that failed must not take the organisation's rules away.
            if layer.bytes.trim_ascii().is_empty() {
                let advice = "if it is meant to set nothing, write `version = 1` in it";
                return Err(
                    format!("the central policy {} is empty; {advice}", path.display()).into()
                );
            }
            files.central.push(layer);
        }
        files.policy = match (own, &commit) {
            (Some(path), _) => files.named(path, commit.as_ref())?,
            _ if *no_config => None,
            (None, Some(commit)) => files.nearest_in(commit)?,
            (None, None) => {
                match (!args.policy_from_checkout).then(|| base::of_this_job(root)).flatten() {
                    Some(Ok(base)) => files.nearest_in(&base)?,
                    Some(Err(why)) => files.do_without_base(root, &why).map(|()| None)?,
                    None => nearest_in_checkout().map(|path| files.on_disk(&path)).transpose()?,
                }
            }
        };
        if let Some(path) = &args.baseline {
            files.baseline = files.named(path, commit.as_ref())?;
        }
        Ok(files)
    }

    /// One from elsewhere is read as it lies. One of this repository must be in the commit, since
    /// a change could otherwise bring its own, or do without.
    fn central_layer(
        &mut self,
        path: &Path,
        commit: Option<&Commit>,
    ) -> Result<SettingsFile, Failure> {
        let whole = whole_path(path);
        let Some(commit) = commit.filter(|it| is_part_of(&it.root, &whole)) else {
            return read_from_disk(path);
        };
        self.in_commit(commit, &whole)?.ok_or_else(|| {
            format!(
                "the central policy {} is not in {}; keep it outside the checkout, or in a clone of \
                 its own repository",
                path.display(),
                commit.name
            )
            .into()
        })
    }

    fn named(
        &mut self,
        path: &Path,
        commit: Option<&Commit>,
    ) -> Result<Option<SettingsFile>, Failure> {
        let Some(commit) = commit else { return self.on_disk(path).map(Some) };
        let whole = whole_path(path);
        let (path, name) = (path.display(), &commit.name);
        if !whole.starts_with(&commit.root) {
            return Err(
                format!("{path} is outside the repository, so {name} cannot have it").into()
            );
        }
        let file = self.in_commit(commit, &whole)?;
        // A typing mistake must not loosen the policy.
        if file.is_none() && whole.symlink_metadata().is_err() {
            return Err(format!("{path} is neither in {name} nor in the checkout").into());
        }
        Ok(file)
    }

    fn nearest_in(&mut self, commit: &Commit) -> Result<Option<SettingsFile>, Failure> {
        candidates().iter().find_map(|path| self.in_commit(commit, path).transpose()).transpose()
    }

    /// The commit's version of a file of the checkout, with a notice if the two differ.
    fn in_commit(&mut self, commit: &Commit, path: &Path) -> Result<Option<SettingsFile>, Failure> {
        let inside = path.strip_prefix(&commit.root)?;
        let (file, base) = (repository::text(inside), &commit.name);
        let name = format!("{file} ({base})");
        let Some(bytes) = commit.read(inside).map_err(|why| format!("{name}: {why}"))? else {
            let notice = format!("{file} is not in {base}, and takes effect once it is merged");
            self.notices.extend(path.symlink_metadata().is_ok().then_some(notice));
            return Ok(None);
        };
        // A checkout may have changed the line ends.
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
        if !(path.is_file() && read_file(path).is_ok_and(|own| text(&own) == text(&bytes))) {
            self.notices.push(format!("{file} differs from the one in {base}, which is in force"));
        }
        self.folders.extend(path.parent().map(Path::to_owned));
        Ok(Some(SettingsFile { name: Some(name), bytes }))
    }

    fn on_disk(&mut self, path: &Path) -> Result<SettingsFile, Failure> {
        self.folders.extend(repository::folder_of(path));
        read_from_disk(path)
    }

    /// Goes on with no policy, but only if nothing here shows that the base has one.
    fn do_without_base(&mut self, root: Option<&Path>, why: &str) -> Result<(), Failure> {
        if nearest_in_checkout().is_some()
            || root.is_some_and(|root| base::ever_held(root, &candidates()))
        {
            return Err(format!(
                "in a pull request's job, {POLICY_FILE} is read from the base branch, but {why}\n\
                 To use another policy, name it with --config, or pass --no-config."
            )
            .into());
        }
        self.notices.extend(root.map(|_| {
            format!("no policy is in force, and the base branch was not searched for one: {why}")
        }));
        Ok(())
    }
}

pub fn read_from_disk(path: &Path) -> Result<SettingsFile, Failure> {
    let name = repository::name_of(path);
    let bytes = read_file(path).map_err(|error| format!("{name}: {error}"))?;
    Ok(SettingsFile { name: Some(name), bytes })
}

/// Read as text, since the checkout's links are the change's to choose.
fn whole_path(path: &Path) -> PathBuf {
    repository::without_parent_steps(&repository::here().unwrap_or_default().join(path))
}

/// Whether a change to the repository at `root` has a say in a file. It can commit a link or a
/// submodule, but no `.git` folder.
fn is_part_of(root: &Path, file: &Path) -> bool {
    let real = file.canonicalize().ok();
    let is_clone =
        |folder: &Path| folder.join(".git").symlink_metadata().is_ok_and(|it| it.is_dir());
    let mut inner = file.ancestors().take_while(|folder| *folder != root);
    file.starts_with(root) && !(real.as_deref() == Some(file) && inner.any(is_clone))
}

fn named_commit(root: Option<&Path>, name: &str) -> Result<Commit, String> {
    let root = root.ok_or("--policy-ref needs a Git repository")?;
    Commit::find(root, name)
        .map_err(|why| format!("--policy-ref: cannot read {name}; is it fetched? ({why})"))
}

/// The policy files on disk that these arguments lead to.
pub fn in_checkout(args: &LayerArgs) -> Vec<PathBuf> {
    let found = (args.config.is_empty() && !args.no_config).then(nearest_in_checkout).flatten();
    args.central.iter().chain(&args.config).cloned().chain(found).collect()
}

fn nearest_in_checkout() -> Option<PathBuf> {
    candidates().into_iter().find(|path| path.symlink_metadata().is_ok())
}

/// Where a policy may be, nearest first. Parent folders are searched only inside a repository, so
/// a stray file above it has no say.
fn candidates() -> Vec<PathBuf> {
    let Some(here) = repository::here() else { return Vec::new() };
    let top = repository::root_of(&here).unwrap_or(&here);
    here.ancestors()
        .take_while(|folder| folder.starts_with(top))
        .map(|folder| folder.join(POLICY_FILE))
        .collect()
}
