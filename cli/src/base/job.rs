//! Whether this is a pull request's job, and what it would be merged into, as its CI service says.

use serde_json::Value;

use crate::terminal::variable;

/// The variable in which each service names the base branch. One whose name others could use too
/// counts only beside a second.
const BRANCH_VARIABLES: [(&str, Option<&str>); 9] = [
    ("GITHUB_BASE_REF", None),
    ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", None),
    ("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME", None),
    ("SYSTEM_PULLREQUEST_TARGETBRANCH", None),
    ("BITBUCKET_PR_DESTINATION_BRANCH", None),
    ("BUILDKITE_PULL_REQUEST_BASE_BRANCH", None),
    ("CODEBUILD_WEBHOOK_BASE_REF", None),
    // Jenkins
    ("CHANGE_TARGET", Some("CHANGE_ID")),
    // Atlantis
    ("BASE_BRANCH_NAME", Some("PULL_NUM")),
];

pub struct PullRequest {
    /// The base branch's short name.
    pub branch: String,
    /// The commit that the job's merge was made on, where the service gives it. A pull request's
    /// `base.sha` and a merge request's diff base are not that: they stay behind as the branch moves.
    pub merged_onto: Option<String>,
    /// The base repository as `owner/name`, if the change comes from another.
    pub upstream: Option<String>,
}

impl PullRequest {
    pub fn of_this_job() -> Result<Option<Self>, String> {
        let event = github_event();
        let field = |pointer| Some(event.pointer(pointer)?.as_str()?.to_owned());
        let mut named = BRANCH_VARIABLES
            .iter()
            .filter(|(_, also)| also.is_none_or(|it| variable(it).is_some()));
        let branch = named
            .find_map(|(name, _)| variable(name))
            .or_else(|| field("/pull_request/base/ref"))
            .or_else(|| field("/merge_group/base_ref"))
            .or_else(merge_queue_branch);
        let Some(branch) = branch else {
            return match variable("GITHUB_EVENT_NAME") {
                Some(name) if name == "merge_group" || name.starts_with("pull_request") => {
                    Err(format!("this {name} job does not name its base branch"))
                }
                _ => Ok(None),
            };
        };
        let atlantis = |side| {
            let part = |part| variable(&format!("{side}_REPO_{part}"));
            Some(format!("{}/{}", part("OWNER")?, part("NAME")?))
        };
        let repositories = [
            (
                field("/pull_request/base/repo/full_name"),
                field("/pull_request/head/repo/full_name"),
            ),
            (
                variable("CI_MERGE_REQUEST_PROJECT_PATH"),
                variable("CI_MERGE_REQUEST_SOURCE_PROJECT_PATH"),
            ),
            (atlantis("BASE"), atlantis("HEAD")),
        ];
        Ok(Some(Self {
            branch: branch.strip_prefix("refs/heads/").unwrap_or(&branch).to_owned(),
            merged_onto: field("/merge_group/base_sha")
                .or_else(|| variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")),
            upstream: repositories
                .into_iter()
                .find_map(|(base, head)| base.filter(|it| Some(it) != head.as_ref())),
        }))
    }
}

/// A container may get the variable without the file, and the other variables then have to do.
fn github_event() -> Value {
    let bytes = variable("GITHUB_EVENT_PATH").and_then(|path| std::fs::read(path).ok());
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
}

/// GitHub's merge queue builds branches named `gh-readonly-queue/BASE/…`.
fn merge_queue_branch() -> Option<String> {
    let built = variable("GITHUB_REF")?;
    Some(built.strip_prefix("refs/heads/gh-readonly-queue/")?.rsplit_once('/')?.0.to_owned())
}
