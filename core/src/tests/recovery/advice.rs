//! Advice that would do harm if a part of it were missing.

use super::*;

fn says(recovery: &Recovery, words: &str) -> bool {
    recovery.commands.iter().any(|it| it.description.contains(words))
}

#[test]
fn a_targeted_destroy_with_nothing_left_does_not_become_a_whole_one() {
    let case = "targeted-destroy-not-saved";
    let commands = recovery(case).commands.into_iter().filter_map(|it| it.command);
    let plan = commands.into_iter().find(|it| it.contains("-destroy")).unwrap();
    assert!(plan.contains(" -target=terraform_data.server "), "{plan}");
    // Text does not show the mode, and a plain plan would create everything again.
    let report = join(&file(case, "plan.txt"), file(case, "apply.txt")).unwrap();
    assert!(says(&report.recovery.unwrap(), "If that was made with -destroy"));
}

#[test]
fn data_is_to_be_restored_before_the_apply_with_the_log_alone_too() {
    let log = file("database-destroyed", "apply.txt");
    let alone = join(&log, log.clone()).unwrap().recovery.unwrap();
    for found in [alone, recovery("database-destroyed")] {
        let first = &found.commands[0].description;
        assert!(first.contains("restore the data of aws_db_instance.orders"), "{first}");
    }
}

#[test]
fn the_apply_comes_last_and_is_left_to_the_reader() {
    let last = recovery("not-recreated").commands.pop().unwrap();
    assert!(last.description.contains("`terraform apply next.tfplan`") && last.command.is_none());
    assert!(!says(&recovery("state-not-saved"), "apply next.tfplan"));
}

#[test]
fn a_stale_plan_points_to_the_attempt_before_it() {
    assert!(says(&recovery("stale-plan"), "earlier attempt"));
}
