//! A caller of every entry point in the crate docs of ec0bd34. Never edit it to make a test pass.

use planlens_core::fix::{Selection, propose};
use planlens_core::policy::Policy;
use planlens_core::render::{self, Format, Order, Style, Why};
use planlens_core::report::{InputError, Severity, Verdict};
use planlens_core::{
    Error, ErrorCode, Options, Report, Request, check, check_within, limits, read, rules,
};

const PLAN: &[u8] = include_bytes!("../../cases/launch-config-in-use/tfplan");
const ADDRESS: &str = "aws_launch_configuration.agent";

#[test]
fn checks_and_renders() -> Result<(), Box<dyn std::error::Error>> {
    let report: Report = check(PLAN, &Options::default())?;
    let finding = &report.plans[0].findings[0];
    assert_eq!((report.verdict, report.exit_code()), (Verdict::Blocked, 1));
    assert!(finding.rule == "in-use-delete" && finding.severity == Severity::Error);

    let (style, mut comment) = (Style { width: Some(100), ..Style::default() }, Vec::new());
    render::write(&report, Format::Markdown, &style, &mut comment)?;
    let why = Why::find(&report, ADDRESS)?.to_text(&style);
    for text in [String::from_utf8(comment)?, why, Order::of(&report).to_text(&style)] {
        assert!(text.contains(ADDRESS), "{text}");
    }
    Ok(())
}

#[test]
fn judges_by_a_policy() -> Result<(), Error> {
    let policy = Policy::parse("severity.in-use-delete = 'warning'")?;
    let options = Options { policy, source: "dev".into(), ..Options::default() };
    let plans = check(PLAN, &options)?.plans;
    assert_eq!(options.policy.conclude(plans.clone(), Vec::new()).verdict, Verdict::Pass);

    let error = check(b"", &options).unwrap_err();
    let unread = InputError { source: "prod".into(), error };
    assert_eq!(options.policy.conclude(plans, vec![unread]).exit_code(), 2);

    let request = Request::from_json(br#"{"allow": ["in-use-delete"], "format": "sarif"}"#)?;
    assert_eq!(check(PLAN, &request.options)?.verdict, Verdict::Pass);
    assert_eq!(request.format, Format::Sarif);
    Ok(())
}

#[test]
fn proposes_a_patch() -> Result<(), Error> {
    let proposal = propose(PLAN, &Options::default(), &Selection::default())?;
    assert_eq!(proposal.fixed[0].address, ADDRESS);
    assert!(proposal.stages[0].diff.contains("create_before_destroy = true"));
    assert!(proposal.stages[0].files[0].after.contains("name_prefix"));
    Ok(())
}

#[test]
fn lists_the_rules() {
    let rule = rules::RULES.iter().find(|rule| rule.id == "data-loss").unwrap();
    assert_eq!(rule.severity, Severity::Error);
    assert!(
        [rule.summary, rule.what, rule.why, rule.example, rule.fix].iter().all(|it| !it.is_empty())
    );
}

#[test]
fn works_within_a_memory_limit() {
    assert!((PLAN.len()..limits::MAX_INPUT_BYTES).contains(&read::footprint(PLAN)));
    assert!(check_within(PLAN, &Options::default(), |_| true).is_ok());
    let refusal = check_within(PLAN, &Options::default(), |_| false).unwrap_err();
    assert_eq!(refusal.code, ErrorCode::TooLarge);
}
