//! A pull request cannot pass itself by changing the policy.

use std::os::unix::fs::symlink;
use std::process::Command;

use serde_json::json;

use crate::support::{Folder, NO_DESTROYS, Run, assert_has, block_deletes, isolate, plan};

const LENIENT: &str = "fail_on = 'never'";
const GITHUB: &[(&str, &str)] = &[("GITHUB_BASE_REF", "main")];

/// What a commit does to one path.
#[derive(Clone, Copy)]
enum Edit<'a> {
    Write(&'a str, &'a str),
    Link(&'a str, &'a str),
    Delete(&'a str),
}
use Edit::{Delete, Link, Write};

const STRICT_ROOT: Edit = Write("planlens.toml", NO_DESTROYS);
const LENIENT_ROOT: Edit = Write("planlens.toml", LENIENT);

/// A repository `team/infra` with the branches `main` and `change`, and a `clone` of `change`.
/// Its plan passes unless a policy forbids deletes.
struct Project(Folder);

impl Project {
    fn new(base: &[Edit], change: &[Edit], clone_options: &str) -> Self {
        let project =
            Self(Folder::new().with("team/infra/envs/prod/plan.json", plan(block_deletes(1))));
        project.shell("team/infra", "git init -b main");
        project.commit(base);
        project.shell("team/infra", "git switch -c change");
        project.commit(change);
        project.shell(".", &format!("git clone {clone_options} \"file://$PWD/team/infra\" clone"));
        project
    }

    fn commit(&self, edits: &[Edit]) {
        for &edit in edits {
            let (Write(name, _) | Link(name, _) | Delete(name)) = edit;
            let path = self.0.path("team/infra").join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            self.shell("team/infra", &format!("rm -rf {name}"));
            match edit {
                Write(_, text) => std::fs::write(path, text).unwrap(),
                Link(_, target) => symlink(target, path).unwrap(),
                Delete(_) => {}
            }
        }
        let commit =
            "git -c user.name=test -c user.email=test@example.com commit --allow-empty -m Edit";
        self.shell("team/infra", &format!("git add --all && {commit}"));
    }

    fn shell(&self, folder: &str, script: &str) -> String {
        let run = Run::of(
            isolate(Command::new("sh").args(["-c", script])).current_dir(self.0.path(folder)),
        );
        assert_eq!(run.code, 0, "{script}: {}", run.stderr);
        run.stdout.trim().to_owned()
    }

    fn check(&self, arguments: &str, variables: &[(&str, &str)]) -> Run {
        let mut command = self.0.command(&format!("check plan.json {arguments}"));
        Run::of(command.current_dir(self.0.path("clone/envs/prod")).envs(variables.iter().copied()))
    }

    /// The path of a file that holds a GitHub event.
    fn event(&self, event: &serde_json::Value) -> String {
        std::fs::write(self.0.path("event"), event.to_string()).unwrap();
        self.0.path("event").display().to_string()
    }
}

#[track_caller]
fn assert_outcome(run: &Run, code: i32, part: &str) {
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    assert_has(&run.stdout, part);
}

#[test]
fn no_edit_of_the_policy_takes_effect_before_it_is_merged() {
    let lenient = Write("lenient.toml", LENIENT);
    let differs = "planlens.toml differs from the one in origin/main";
    let shadows = "envs/planlens.toml is not in origin/main";
    for (change, notice) in [
        (LENIENT_ROOT, differs),
        (Delete("planlens.toml"), differs),
        (Link("planlens.toml", "lenient.toml"), differs),
        (Write("envs/planlens.toml", LENIENT), shadows),
        (Link("envs/planlens.toml", "../lenient.toml"), shadows),
    ] {
        let project = Project::new(&[STRICT_ROOT, lenient], &[change], "");
        assert_eq!(project.check("", &[]).code, 0);
        let run = project.check("", GITHUB);
        assert_outcome(&run, 1, notice);
        assert_has(&run.stdout, "policy: planlens.toml (origin/main)");
    }
}

#[test]
fn the_nearest_policy_of_the_base_counts_and_so_does_its_having_none() {
    let nearer = Project::new(&[STRICT_ROOT, Write("envs/planlens.toml", LENIENT)], &[], "")
        .check("", GITHUB);
    assert_outcome(&nearer, 0, "policy: envs/planlens.toml (origin/main)");
    assert!(!nearer.stdout.contains("differs"));
    let added = Project::new(&[], &[STRICT_ROOT], "");
    assert_outcome(&added.check("", GITHUB), 0, "takes effect once it is merged");
    for own in ["--policy-from-checkout", "--config ../../planlens.toml"] {
        assert_outcome(&added.check(own, GITHUB), 1, "policy: planlens.toml\n");
    }
}

#[test]
fn each_service_names_its_base() {
    let project = Project::new(&[STRICT_ROOT], &[LENIENT_ROOT], "");
    for variables in [
        &[("GITHUB_REF", "refs/heads/gh-readonly-queue/main/pr-7-abc")][..],
        &[("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main")],
        &[("CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME", "main")],
        &[("SYSTEM_PULLREQUEST_TARGETBRANCH", "refs/heads/main")],
        &[("BITBUCKET_PR_DESTINATION_BRANCH", "main")],
        &[("BUILDKITE_PULL_REQUEST_BASE_BRANCH", "main")],
        &[("CODEBUILD_WEBHOOK_BASE_REF", "refs/heads/main")],
        &[("CHANGE_TARGET", "main"), ("CHANGE_ID", "7")],
        &[("BASE_BRANCH_NAME", "main"), ("PULL_NUM", "7")],
    ] {
        assert_eq!(project.check("", variables).code, 1, "{variables:?}");
    }
    for (event, code) in [
        (json!({"pull_request": {"base": {"ref": "main"}}}), 1),
        (json!({"merge_group": {"base_ref": "refs/heads/main"}}), 1),
        (json!({"ref": "refs/heads/main"}), 0),
    ] {
        let variables = [("GITHUB_EVENT_PATH", &*project.event(&event)), ("GITHUB_BASE_REF", "")];
        assert_eq!(project.check("", &variables).code, code, "{event}");
    }
    assert_eq!(project.check("", &[("BASE_BRANCH_NAME", "main")]).code, 0);
    project
        .check("", &[("GITHUB_EVENT_NAME", "merge_group")])
        .assert_refused("does not name its base");
}

#[test]
fn links_are_followed_in_the_base_and_a_broken_one_is_an_error() {
    let base = [
        Write("rules/v1/p.toml", NO_DESTROYS),
        Link("ci", "rules/v1"),
        Link("envs/planlens.toml", "../ci/p.toml"),
    ];
    let project = Project::new(&base, &[Write("rules/v1/p.toml", LENIENT)], "");
    assert_outcome(&project.check("", GITHUB), 1, "envs/planlens.toml differs");
    for (target, message) in [
        ("new.toml", "a link to nothing"),
        ("planlens.toml", "form a loop"),
        ("../clone/new.toml", "out of the repository"),
        ("/etc/planlens.toml", "out of the repository"),
        ("envs", "is a folder"),
    ] {
        let project =
            Project::new(&[Link("planlens.toml", target)], &[Write("new.toml", LENIENT)], "");
        project.check("", GITHUB).assert_refused(message);
    }
}

#[test]
fn a_base_that_is_not_fetched_is_refused_with_a_command_that_mends_it() {
    for (change, options) in
        [(LENIENT_ROOT, "--depth=1"), (Delete("planlens.toml"), "--single-branch")]
    {
        let project = Project::new(&[STRICT_ROOT], &[change], options);
        // A pull request chooses the name of its own branch.
        project.shell("clone", "git branch origin/main && git branch refs/remotes/origin/main");
        let run = project.check("", GITHUB);
        run.assert_refused("main is not fetched");
        project.shell("clone", run.stderr.split('`').nth(1).unwrap());
        assert_eq!(project.check("", GITHUB).code, 1);
    }
}

#[test]
fn with_no_sign_of_a_policy_a_missing_base_is_only_a_notice() {
    let project = Project::new(&[], &[], "--depth=1");
    assert_outcome(&project.check("", GITHUB), 0, "run `git fetch --depth=1 origin ");
    assert_outcome(&project.check("", &[GITHUB[0], ("PATH", "")]), 0, "git: it cannot be run");
    assert!(!Project::new(&[], &[], "").check("", GITHUB).stdout.contains("policy"));
}

#[test]
fn a_policy_is_not_taken_from_the_checkout_for_want_of_git() {
    let project = Project::new(&[STRICT_ROOT], &[Write("envs/prod/planlens.toml", LENIENT)], "");
    project.check("", &[GITHUB[0], ("PATH", "/nowhere")]).assert_refused("git: it cannot be run");
    project.shell("clone", "rm -rf .git");
    project.check("", GITHUB).assert_refused("no Git repository");
}

#[test]
fn a_partial_clone_that_lacks_the_policy_is_not_one_without_a_policy() {
    let options = "--filter=blob:none --upload-pack='git -c uploadpack.allowFilter upload-pack'";
    let project = Project::new(&[STRICT_ROOT], &[Delete("planlens.toml")], options);
    project.shell(".", "mv team gone");
    project.check("", GITHUB).assert_refused("in a partial clone");
    project.shell(".", "mv gone team");
    assert_eq!(project.check("", &[GITHUB[0], ("GIT_NO_LAZY_FETCH", "0")]).code, 1);
}

#[test]
fn a_fork_s_branch_of_the_same_name_is_not_the_base() {
    let project = Project::new(&[LENIENT_ROOT], &[], "");
    let from = |head, base| {
        let variables = [
            ("BASE_BRANCH_NAME", "main"),
            ("PULL_NUM", "7"),
            ("HEAD_REPO_OWNER", head),
            ("HEAD_REPO_NAME", "infra"),
            ("BASE_REPO_OWNER", base),
            ("BASE_REPO_NAME", "infra"),
        ];
        project.check("", &variables)
    };
    assert_outcome(&from("stranger", "Team"), 0, "(origin/main)");
    from("team", "am").assert_refused("`origin` is a fork; fetch main from am/infra");
}

#[test]
fn the_later_of_the_fetched_branch_and_the_merged_commit_counts() {
    let project = Project::new(&[LENIENT_ROOT], &[], "");
    let old = project.shell("team/infra", "git switch -q main && git rev-parse HEAD");
    project.commit(&[STRICT_ROOT]);
    let new =
        project.shell("clone", "git fetch -q --refmap= origin main && git rev-parse FETCH_HEAD");
    let merged_onto = |id| {
        project.check(
            "",
            &[
                ("CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"),
                ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", id),
            ],
        )
    };
    assert_outcome(&merged_onto(&new), 1, &new[..12]);
    project.shell("clone", "git fetch origin");
    assert_outcome(&merged_onto(&old), 1, "(origin/main)");
}

#[test]
fn a_named_commit_gives_the_named_policy_and_baseline_too() {
    let project =
        Project::new(&[Write("ci/p.toml", NO_DESTROYS)], &[Write("ci/p.toml", LENIENT)], "");
    let check = |more: &str| {
        project.check(&format!("--policy-ref origin/main -c ../../ci/p.toml {more}"), &[])
    };
    assert_outcome(&check("-o baseline=known.json"), 1, "ci/p.toml differs");
    assert_outcome(
        &check("--baseline known.json"),
        1,
        "envs/prod/known.json is not in origin/main",
    );

    project.shell("team/infra", "git switch main");
    project.commit(&[Write("envs/prod/known.json", &project.0.read("clone/envs/prod/known.json"))]);
    project.shell("clone", "git fetch origin");
    assert_outcome(
        &check("--baseline known.json"),
        0,
        "baseline: envs/prod/known.json (origin/main)",
    );

    check("--baseline typo.json").assert_refused("neither in origin/main nor in the checkout");
    check("--baseline ../../../known.json").assert_refused("outside the repository");
    for name in ["", "gone", "--all"] {
        project.check(&format!("--policy-ref={name}"), &[]).assert_refused("is it fetched?");
    }
}

#[test]
fn a_central_policy_is_read_from_where_the_change_cannot_edit_it() {
    let with_central = |project: &Project, path: &str| {
        project.check(&format!("--central {path} --policy-ref origin/main"), &[])
    };
    let edited = Project::new(&[Write("org.toml", NO_DESTROYS)], &[Write("org.toml", "")], "");
    assert_eq!(with_central(&edited, "../../org.toml").code, 1);

    let added = Project::new(&[], &[Write("org.toml", ""), Link("central", ".")], "");
    for path in ["../../org.toml", "../../central/org.toml"] {
        with_central(&added, path).assert_refused("is not in origin/main");
    }

    added.shell("clone", "git init policy");
    for path in ["clone/policy/org.toml", "outside.toml"] {
        std::fs::write(added.0.path(path), NO_DESTROYS).unwrap();
        assert_eq!(with_central(&added, &format!("../../../{path}")).code, 1, "{path}");
    }
}

#[test]
fn the_repository_is_named_by_its_job_or_else_by_origin() {
    let waiver = "[[waiver]]\nrule = 'no-destroys'\nreason = 'r'\nrepository = 'team/infra'";
    let project = Project::new(&[], &[Write("org.toml", &format!("{NO_DESTROYS}{waiver}"))], "");
    let check = |flags: &str, job| project.check(&format!("--central ../../org.toml {flags}"), job);
    assert_eq!(check("", &[]).code, 1);
    project.shell("clone", "git remote set-url origin git@example.com:Team/infra.git");
    assert_eq!(check("", &[]).code, 0);
    assert_eq!(check("", &[("GITHUB_REPOSITORY", "team/other")]).code, 1);
    check("--repository team/other", &[]).assert_refused("Team/infra by the remote `origin`");
}
