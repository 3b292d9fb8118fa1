//! Paths of files as text, the same on every system.

/// Joins two paths, with forward slashes and no needless `.` or `..`.
pub fn join(folder: &str, path: &str) -> String {
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let is_absolute = if folder.is_empty() { path } else { folder }.starts_with('/');
    format!("{}{}", if is_absolute { "/" } else { "" }, parts.join("/"))
}

/// The folder that holds a file.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A path in that same form, so that one file has one name.
pub fn normalise_path(path: &str) -> String {
    join("", path)
}

/// Whether a normalised path starts at the root or at a drive.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [_, b':', b'/', ..])
}

#[cfg(test)]
mod tests {
    use super::join;

    #[test]
    fn paths_are_joined_in_their_shortest_form() {
        assert_eq!(join("", "."), "");
        assert_eq!(join("modules/app", "../net/"), "modules/net");
        assert_eq!(join("../shared", "..\\..\\x"), "../../x");
        assert_eq!(join("/opt/cache", "./vpc"), "/opt/cache/vpc");
    }
}
