//! What the repository under check is called.

use planlens_core::RepositoryName;

use super::git;
use crate::repository;
use crate::terminal::variable;

/// The name that each CI service gives, or else the one in `origin`'s URL, which may be a fork's.
pub fn names() -> Vec<RepositoryName> {
    let from = |source: &str| Some(named(variable(source)?, source));
    let atlantis = variable("BASE_REPO_OWNER").zip(variable("BASE_REPO_NAME"));
    let services = [
        from("GITHUB_REPOSITORY"),
        // A fork's pipeline runs in the fork, so the merge request's own project comes first.
        from("CI_MERGE_REQUEST_PROJECT_PATH").or_else(|| from("CI_PROJECT_PATH")),
        atlantis.map(|(owner, name)| named(format!("{owner}/{name}"), "BASE_REPO_NAME")),
    ];
    let names = Vec::from_iter(services.into_iter().flatten());
    if names.is_empty() { origin().into_iter().collect() } else { names }
}

fn origin() -> Option<RepositoryName> {
    let here = repository::here()?;
    let url =
        git::line(repository::root_of(&here)?, &[&"config", &"--local", &"remote.origin.url"]);
    Some(named(path_in(&url.ok()?)?.into(), "the remote `origin`"))
}

fn named(name: String, according_to: &str) -> RepositoryName {
    RepositoryName { name, according_to: according_to.into() }
}

/// What follows the host, and so holds no credentials. A local path has no host.
fn path_in(url: &str) -> Option<&str> {
    let (host, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/')?,
        None => url.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?,
    };
    let path = path.trim_matches('/');
    (!host.is_empty()).then(|| path.strip_suffix(".git").unwrap_or(path))
}

#[cfg(test)]
mod tests {
    use super::path_in;

    #[test]
    fn the_name_is_what_follows_the_host() {
        for (url, name) in [
            ("https://user:token@example.com/acme/shop.git/", Some("acme/shop")),
            ("git@example.com:acme/shop.git", Some("acme/shop")),
            ("ssh://git@example.com:22/acme/infra/shop", Some("acme/infra/shop")),
            ("file:///srv/shop.git", None),
            ("../shop", None),
            ("C:/clones/shop", None),
        ] {
            assert_eq!(path_in(url), name, "{url}");
        }
    }
}
