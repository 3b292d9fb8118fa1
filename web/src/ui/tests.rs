//! The components in a real browser, on recorded plans.

use std::cell::RefCell;
use std::rc::Rc;

use planlens_core::report::{Caveat, CaveatCode, InputError, Location, Waived};
use planlens_core::{Error, ErrorCode, Options, Report};
use wasm_bindgen::JsCast;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{Element, Event, HtmlElement, HtmlInputElement};
use yew::scheduler::flush;
use yew::{AppHandle, Callback, Renderer};

use super::{App, browser};
use crate::{AppProps, Example, Open, Outcome, Request, STYLES};

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const CASCADE: &[u8] = include_bytes!("../../../tests/cases/cascade/plan.json");
const IN_USE: &[u8] = include_bytes!("../../../tests/cases/launch-config-in-use/plan.json");
const MIXED_EBS: &[u8] = include_bytes!("../../../tests/cases/mixed-ebs/plan.json");

fn report(plan: &[u8]) -> Report {
    planlens_core::check(plan, &Options::default()).unwrap()
}

fn showing(report: Report) -> AppProps {
    let request = Request { outcome: Outcome::of(report), ..Request::default() };
    AppProps { request, ..AppProps::default() }
}

fn recorder<T: 'static>() -> (Rc<RefCell<Vec<T>>>, Callback<T>) {
    let heard = Rc::new(RefCell::new(Vec::new()));
    (heard.clone(), Callback::from(move |value| heard.borrow_mut().push(value)))
}

struct Screen {
    root: Element,
    app: AppHandle<App>,
}

impl Screen {
    async fn open(props: AppProps) -> Self {
        let document = gloo::utils::document();
        let [styles, root] = ["style", "div"].map(|tag| document.create_element(tag).unwrap());
        styles.set_text_content(Some(STYLES));
        root.set_attribute("style", "width: 1400px; height: 900px").unwrap();
        gloo::utils::body().append_with_node_2(&styles, &root).unwrap();
        let app = Renderer::<App>::with_root_and_props(root.clone(), props).render();
        flush().await;
        Self { root, app }
    }

    fn texts(&self, selector: &str) -> Vec<String> {
        browser::select_all(&self.root, selector).iter().filter_map(|e| e.text_content()).collect()
    }

    fn text(&self, selector: &str) -> String {
        self.texts(selector).concat()
    }

    async fn click(&self, selector: &str, text: &str) {
        let holds =
            |element: &Element| element.text_content().is_some_and(|own| own.contains(text));
        let element = browser::select_all(&self.root, selector).into_iter().find(holds);
        element.expect(text).unchecked_into::<HtmlElement>().click();
        flush().await;
    }
}

#[wasm_bindgen_test]
async fn the_start_page_asks_the_host_for_an_example() {
    let (opened, on_open) = recorder();
    let example = Example { id: "x".into(), title: "A hang".into(), description: "".into() };
    let screen =
        Screen::open(AppProps { examples: vec![example], on_open, ..AppProps::default() }).await;
    assert!(screen.text(".start pre").contains("terraform show -json"));
    screen.click(".example", "A hang").await;
    assert_eq!(*opened.borrow(), [Open::Example("x".into())]);
}

#[wasm_bindgen_test]
async fn a_plan_opens_on_its_worst_finding_with_the_cause_marked() {
    let screen = Screen::open(showing(report(MIXED_EBS))).await;
    assert_eq!(screen.text(".stamp"), "Blocked by 3 errors");
    assert_eq!(screen.texts(".sidebar .finding-row.selected").len(), 1);
    assert!(screen.text(".node:has(.root) .forces").contains("ebs_block_device"));
}

#[wasm_bindgen_test]
async fn a_row_selects_its_node_and_diff_and_tells_the_host() {
    let (selections, on_select) = recorder();
    let screen = Screen::open(AppProps { on_select, ..showing(report(CASCADE)) }).await;
    screen.click(".change-row", "aws_vpc.this").await;
    assert_eq!(screen.text(".node.selected .name"), "aws_vpc.this");
    assert_eq!(screen.text(".diff .forces .key"), "cidr_block");
    let addresses: Vec<String> =
        selections.take().into_iter().map(|s| s.unwrap().address).collect();
    assert_eq!(addresses, ["module.network.aws_vpc.this"]);
}

#[wasm_bindgen_test]
async fn unchanged_values_are_only_counted_by_default() {
    let screen = Screen::open(showing(report(CASCADE))).await;
    screen.click(".change-row", "aws_vpc.this").await;
    assert!(screen.text(".diff .omitted").contains("unchanged values not shown"));
}

#[wasm_bindgen_test]
async fn unchanged_attributes_are_not_rendered_until_unfolded() {
    let options = Options { show_values: true, ..Options::default() };
    let screen = Screen::open(showing(planlens_core::check(CASCADE, &options).unwrap())).await;
    screen.click(".change-row", "aws_vpc.this").await;
    assert!(screen.texts(".entry.unchanged").is_empty());
    screen.click(".diff .summary", "unchanged").await;
    assert!(screen.text(".entry.unchanged").contains("instance_tenancy"));
}

#[wasm_bindgen_test]
async fn stepping_past_the_failure_moves_the_split() {
    let screen = Screen::open(showing(report(IN_USE))).await;
    screen.click("[role=tab]", "Order").await;
    assert_eq!(screen.texts(".node .tag"), ["fails here", "never run"]);
    screen.click("[aria-label^='Next step']", "").await;
    assert_eq!(
        screen.texts(".stepper .chip"),
        ["1 done before", "0 done regardless", "0 never run"]
    );
}

#[wasm_bindgen_test]
async fn a_search_narrows_the_list_until_it_is_cleared() {
    let screen = Screen::open(showing(report(CASCADE))).await;
    let search: HtmlInputElement =
        browser::select_all(&screen.root, ".search input").remove(0).unchecked_into();
    search.set_value("aws_subnet");
    search.dispatch_event(&Event::new("input").unwrap()).unwrap();
    flush().await;
    assert_eq!(screen.texts(".change-row").len(), 2);
    screen.click(".more", "Clear").await;
    assert_eq!(screen.texts(".change-row").len(), 10);
}

#[wasm_bindgen_test]
async fn a_module_folds_in_the_list_and_the_graph_alike() {
    let screen = Screen::open(showing(report(CASCADE))).await;
    screen.click(".module-row", "module.network").await;
    let is_drawn = |name: &str| screen.texts(".node .name").iter().any(|it| it == name);
    assert_eq!(["module.network", "aws_vpc.this"].map(is_drawn), [true, false]);
    screen.click(".unfold", "×3").await;
    assert_eq!(["module.network", "aws_vpc.this"].map(is_drawn), [false, true]);
}

#[wasm_bindgen_test]
async fn a_failed_request_shows_its_cause_and_no_earlier_plan() {
    let mut screen = Screen::open(showing(report(CASCADE))).await;
    let error =
        InputError { source: "x.tf".into(), error: Error::new(ErrorCode::NotAPlan, "It is HCL.") };
    screen.app.update(showing(Report { errors: vec![error], ..Report::default() }));
    flush().await;
    assert_eq!(screen.text("[role=alert] p"), "Could not open x.tf: It is HCL.");
    assert!(screen.texts(".stamp, .change-row").is_empty());
}

#[wasm_bindgen_test]
async fn caveats_waivers_notices_and_locations_are_shown_but_no_script_link() {
    let mut report = report(IN_USE);
    report.notices.push("A waiver has expired.".into());
    let plan = &mut report.plans[0];
    plan.caveats = vec![
        Caveat::new(CaveatCode::Incomplete, "Cut short."),
        Caveat::new(CaveatCode::Partial, "Targeted."),
    ];
    plan.findings[0].waived = Some(Waived {
        reason: "agreed".into(),
        expires: Some("2030-01-31".into()),
        ..Waived::default()
    });
    plan.findings[0].location = Some(Location { file: "main.tf".into(), line: 12 });
    plan.findings[0].reference = Some("javascript:alert(1)".into());
    let screen = Screen::open(showing(report)).await;
    screen.click(".finding-row", "waived").await;
    assert_eq!(screen.text(".blocker"), "Cut short.");
    assert_eq!(screen.texts(".remark > span"), ["Targeted.", "A waiver has expired."]);
    assert_eq!(screen.text(".waiver"), "Waived until 2030-01-31: agreed");
    assert_eq!(screen.text(".location"), "main.tf:12");
    assert!(screen.texts("a").is_empty());
}
