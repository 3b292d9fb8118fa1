//! The branch that a pull request would be merged into, which the pull request cannot edit.

mod commit;
pub mod configuration;
mod git;
mod job;
pub mod name;

use std::path::{Path, PathBuf};

pub use commit::Commit;
use job::PullRequest;

/// The base of the pull request that this job is for. `None` outside such a job; otherwise the
/// commit, or why it cannot be read and what to do about that.
pub fn of_this_job(root: Option<&Path>) -> Option<Result<Commit, String>> {
    let pull_request = PullRequest::of_this_job().transpose()?;
    Some(pull_request.and_then(|it| find(root.ok_or("this is no Git repository")?, &it)))
}

fn find(root: &Path, pull_request: &PullRequest) -> Result<Commit, String> {
    if !git::line(root, &[&"rev-parse", &"--show-superproject-working-tree"])?.is_empty() {
        return Err("this is a submodule, and the pull request chooses its commit".into());
    }
    let PullRequest { branch, merged_onto, upstream } = pull_request;
    let fork_of = upstream.as_ref().filter(|upstream| !origin_is(root, upstream));
    let tracking = format!("refs/remotes/origin/{branch}");
    // Only `show-ref` takes the name as it is. Others would settle for a branch or a tag called so.
    let is_fetched =
        fork_of.is_none() && git::run(root, &[&"show-ref", &"--verify", &tracking]).is_ok();
    let tip = is_fetched.then(|| Commit::find(root, &tracking)).transpose()?;
    let merged_onto = merged_onto.as_ref().and_then(|id| Commit::find(root, id).ok());
    // A runner that keeps its clone between jobs has the branch as some earlier job left it.
    let is_behind = |tip: &Commit, other: &Commit| {
        tip.id != other.id
            && git::run(root, &[&"merge-base", &"--is-ancestor", &other.id, &tip.id]).is_err()
    };
    match (tip, merged_onto, fork_of) {
        (Some(tip), Some(other), _) if is_behind(&tip, &other) => Ok(other),
        (Some(commit), ..) | (_, Some(commit), _) => Ok(commit),
        (.., Some(upstream)) => Err(format!(
            "`origin` is a fork; fetch {branch} from {upstream} and pass `--policy-ref FETCH_HEAD`"
        )),
        _ => Err(format!("{branch} is not fetched; run `{}` first", fetch_command(root, branch)?)),
    }
}

/// Whether `origin` is the repository `owner/name`.
fn origin_is(root: &Path, repository: &str) -> bool {
    let url =
        git::line(root, &[&"config", &"remote.origin.url"]).unwrap_or_default().to_lowercase();
    let url = url.trim_end_matches('/');
    let host = url.strip_suffix(".git").unwrap_or(url).strip_suffix(&repository.to_lowercase());
    host.is_some_and(|host| host.ends_with(['/', ':']))
}

fn fetch_command(root: &Path, branch: &str) -> Result<String, String> {
    let is_shallow = git::line(root, &[&"rev-parse", &"--is-shallow-repository"])? == "true";
    let refspec = format!("+refs/heads/{branch}:refs/remotes/origin/{branch}");
    let refspec = shlex::try_quote(&refspec).map_err(|error| error.to_string())?;
    Ok(format!("git fetch{} origin {refspec}", if is_shallow { " --depth=1" } else { "" }))
}

/// Whether any commit in this clone has one of these files.
pub fn ever_held(root: &Path, files: &[PathBuf]) -> bool {
    files.iter().any(|file| {
        git::line(root, &[&"rev-list", &"-1", &"--all", &"--", file]).is_ok_and(|id| !id.is_empty())
    })
}
