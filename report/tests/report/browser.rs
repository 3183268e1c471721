//! The HTML report in a real browser.

use std::fs;

use racewit_java_tests::Browser;
use racewit_report::{Event, Finding, Format, Frame, Order, Picture, PictureStep, Report, Source, Status};
use racewit_trace::Kind;
use serde_json::json;

use crate::escaping::{HOSTILE, hostile};
use crate::support::{access, race, rendered, report, sample};

const SELECTED: &str = "all('.selected')[0]";
const LISTED: &str = "all('#list a:not([hidden])').length";

fn opened(report: &Report) -> Browser {
    opened_in(Browser::new(1024, 768), report, "")
}

fn opened_in(mut browser: Browser, report: &Report, fragment: &str) -> Browser {
    let page = tempfile::Builder::new().suffix(".html").tempfile().unwrap();
    fs::write(&page, rendered(report, Format::Html)).unwrap();
    browser.open(page.path(), fragment);
    browser
}

fn type_filter(browser: &mut Browser, words: &str) {
    browser.click("#filter");
    browser.value("all('#filter')[0].select()");
    browser.call("Input.insertText", json!({"text": words}));
}

fn frame(place: &str) -> Frame {
    access("", place).stack.remove(0)
}

/// As in a service: a race in the user's code, deep in a framework and late in a long picture, and one in a library.
/// Only the recorded order has the picture's first step.
fn service() -> Report {
    let step = |lane, place: &str, critical| PictureStep {
        lane,
        frame: Some(frame(place)),
        critical,
        ..PictureStep::default()
    };
    let before = (0..60).map(|n| match n % 3 {
        2 => step(2, "org.web.Pool.poll:5", false),
        lane => step(lane, "shop.Cart.check:7", false),
    });
    let steps: Vec<_> = before.chain([step(0, "shop.Cart.add:1", true), step(1, "shop.Cart.size:2", true)]).collect();
    let order = |first| Order { rows: (first..steps.len()).map(|step| (step, 0)).collect(), ..Order::default() };
    let lanes = ["main", "worker", "poller"].map(String::from).to_vec();
    let mut findings = [
        race("shop.Cart.count", "shop.Cart.add:1", "shop.Cart.size:2"),
        race("org.web.Pool.size", "org.web.Pool.grow:1", "org.web.Pool.poll:2"),
    ];
    findings[0].picture = Some(Picture { lanes, recorded: order(0), witness: order(1), steps });
    findings[1].status = Some(Status::Reproduced);
    for event in findings.iter_mut().flat_map(|finding| &mut finding.events) {
        event.stack.extend((1..40).map(|line| frame(&format!("org.web.Filter.next:{line}"))));
        event.stack.push(frame("shop.Cart.main:9"));
        event.test = Some("shop.CartTest.adds".into());
    }
    let mut report = report(findings);
    let lines = (1..10).map(|line| (line, format!("line {line}"))).collect();
    report.sources.insert("shop/Cart.java".into(), Source { path: "Cart.java".into(), lines, ..Source::default() });
    report.arrange();
    report
}

#[test]
fn a_reader_steps_through_a_witness_and_sees_its_source() {
    let mut browser = opened(&sample());
    browser.press_until("j", "text('h2').includes('Cart.total')");
    let critical = browser.value("text('#source .here')");
    assert!(critical.as_str().unwrap().contains("total"));
    browser.press("ArrowLeft");
    assert_ne!(browser.value("text('#source .here')"), critical);
    browser.press("o");
    assert_eq!(browser.value(&format!("all('.pane')[0].contains({SELECTED})")), true);
    browser.click(".orders figure:last-child .critical");
    assert_eq!(browser.value("[text('#source .here'), all('.critical').length]"), json!([critical, 4]));
    assert_eq!(browser.value("['.lane', '.bar', '.arrow', '.fold'].every(it => all(it).length)"), true);
    assert_eq!(browser.value("performance.getEntriesByType('resource').length"), 0);
}

#[test]
fn the_page_follows_the_system_s_light_or_dark_setting() {
    let mut browser = opened(&sample());
    for (scheme, is_bright) in [("light", [false, true]), ("dark", [true, false])] {
        let setting = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.call("Emulation.setEmulatedMedia", setting);
        let colours = r"['color', 'backgroundColor'].map(it => getComputedStyle(document.body)[it].match(/\d+/) > 128)";
        assert_eq!(browser.value(colours), json!(is_bright));
    }
}

#[test]
fn a_deadlock_shows_its_whole_cycle() {
    let event = |n: usize| Event { waits_for: Some((n + 1) % 5), ..access(&format!("diner-{n}"), "Table.eat:1") };
    let mut browser = opened(&report([Finding::new(Kind::Deadlock, None, (0..5).map(event).collect())]));
    assert_eq!(browser.value("[all('.cycle .thread').length, all('.cycle .head').length]"), json!([5, 5]));
    assert_eq!(browser.value("all('.cycle text, .cycle .node').every(isOnScreen)"), true);
}

#[test]
fn the_program_s_text_stays_text() {
    let mut browser = opened(&hostile());
    assert!(browser.value("text('h3 + .frame')").as_str().unwrap().contains(HOSTILE));
    for _ in 0..browser.value(LISTED).as_u64().unwrap() {
        assert_eq!(browser.value("[all('img').length, document.title]"), json!([0, "racewit report"]));
        browser.press("j");
    }
}

#[test]
fn of_a_thousand_findings_only_one_is_drawn_and_the_filter_finds_any() {
    let model = sample().findings.into_iter().find(|finding| finding.variable.is_some()).unwrap();
    let many = report((0..1000).map(|n| Finding { variable: Some(format!("shop.Cart.field{n}_")), ..model.clone() }));
    let mut browser = opened(&many);
    assert_eq!(browser.value(LISTED), 1000);
    type_filter(&mut browser, "FIELD777_");
    let shown = format!("[{LISTED}, text('h2').includes('field777_'), all('.orders').length, text('#count')]");
    assert_eq!(browser.value(&shown), json!([1, true, 1, "1 of 1,000 findings"]));
}

#[test]
fn a_finding_opens_at_its_steps_with_dependencies_folded() {
    for (width, height) in [(1024, 768), (1920, 1080)] {
        let mut browser = opened_in(Browser::new(width, height), &service(), "");
        assert_eq!(browser.value("all('.critical').map(isOnScreen)"), json!([true, true, true, true]), "{width}");
        let frames = browser.value("all('.card:first-child > :is(.frame, details)').map(it => it.innerText)");
        let own = ["at Cart.add(Cart.java:1)\nline 1", "at Cart.main(Cart.java:9)\nline 9"];
        assert_eq!(frames, json!([own[0], "39 frames in dependencies", own[1]]));
        let witness = "['.thread', '.step'].map(it => all('.orders figure:last-child ' + it).length)";
        assert_eq!(browser.value(witness), json!([2, 41]));
        browser.click("#unfold");
        assert_eq!(browser.value(witness), json!([3, 61]));
    }
}

#[test]
fn the_view_follows_the_filter_and_a_test_s_name_is_searched_only_on_request() {
    let mut browser = opened(&service());
    let shown = "[text('#count'), all('h2')[0].firstChild.textContent]";
    for (words, count, title) in [
        ("pool", "1 of 2 findings", "Data race on org.web.Pool.size"),
        ("shop", "1 of 2 findings", "Data race on shop.Cart.count"),
        ("test:shop", "2 of 2 findings", "Data race on shop.Cart.count"),
        ("thread:nobody", "0 of 2 findings", "No finding matches the filter"),
    ] {
        type_filter(&mut browser, words);
        assert_eq!(browser.value(shown), json!([count, title]), "{words}");
    }
    browser.click("#clear");
    assert_eq!(browser.value(shown), json!(["2 findings", "Data race on shop.Cart.count"]));
}

#[test]
fn findings_are_filtered_by_own_code_and_by_status() {
    let mut browser = opened(&service());
    let shown = format!("[{LISTED}, text('h2').includes('Cart.count')]");
    browser.click("#own");
    assert_eq!(browser.value(&shown), json!([1, true]));
    browser.click("#own");
    browser.value("all('#status')[0].focus()");
    browser.press("r");
    assert_eq!(browser.value(&shown), json!([1, false]));
}

#[test]
fn an_unknown_id_in_the_address_shows_no_other_finding() {
    let mut browser = opened_in(Browser::new(1024, 768), &service(), "#0123abc");
    let shown = browser.value("[text('h2'), all('.card, [aria-current]').length]");
    assert_eq!(shown, json!(["This report has no finding 0123abc", 0]));
    browser.press("j");
    assert_eq!(browser.value("text('h2').includes('Cart.count')"), true);
}

#[test]
fn j_and_k_leave_history_and_take_the_focus_along() {
    let service = service();
    let mut browser = opened(&service);
    let shown = "[text('h2 .tag'), document.activeElement.hash.slice(1)]";
    let [first, second] = [0, 1].map(|index| json!([service.findings[index].id, service.findings[index].id]));
    browser.press("j");
    assert_eq!(browser.value(shown), second);
    browser.press("k");
    for earlier in [second, first] {
        browser.value("new Promise(done => { addEventListener('hashchange', () => done()); history.back(); })");
        assert_eq!(browser.value(shown), earlier);
    }
}

#[test]
fn o_scrolls_to_the_same_step_or_says_that_the_other_order_lacks_it() {
    let mut browser = opened(&service());
    let selected = format!("[all('.pane')[0].contains({SELECTED}), isOnScreen({SELECTED}), all('.remark').length]");
    (0..30).for_each(|_| browser.press("ArrowLeft"));
    browser.press("o");
    assert_eq!(browser.value(&selected), json!([true, true, 0]));
    (0..30).for_each(|_| browser.press("ArrowLeft"));
    browser.press("o");
    assert_eq!(browser.value(&selected), json!([true, true, 1]));
    assert_eq!(browser.value("text('.remark')"), "This step is not in the witness.");
}

#[test]
fn the_arrow_and_page_keys_scroll_the_finding() {
    let mut browser = opened_in(Browser::new(1024, 400), &service(), "");
    for (down, up) in [("ArrowDown", "ArrowUp"), ("PageDown", "PageUp"), ("End", "Home")] {
        browser.press(down);
        assert_eq!(browser.value("all('main')[0].scrollTop > 0"), true, "{down}");
        browser.press(up);
        assert_eq!(browser.value("all('main')[0].scrollTop"), 0, "{up}");
        // From now on, the focus is in the list.
        browser.press("j");
        browser.press("k");
    }
}

#[test]
fn a_step_with_no_source_says_why() {
    let stripped = Frame { file: None, line: None, ..frame("lib.Bare.run:1") };
    let cases = [
        (None, "the trace does not say which class"),
        (Some(frame("java.util.HashMap.put:1")), "this step is in the JDK"),
        (Some(stripped), "lib.Bare was compiled without debug information"),
        (Some(frame("lib.Pool.run:1")), "lib/Pool.java was not found"),
        (Some(frame("shop.Stock.take:1")), "it has changed"),
    ];
    let mut report = service();
    report
        .sources
        .insert("shop/Stock.java".into(), Source { withheld: Some("it has changed".into()), ..Source::default() });
    let steps =
        cases.iter().map(|(frame, _)| PictureStep { frame: frame.clone(), critical: true, ..PictureStep::default() });
    let order = Order { rows: (0..cases.len()).map(|step| (step, 0)).collect(), ..Order::default() };
    report.findings[0].picture =
        Some(Picture { lanes: vec!["main".into()], steps: steps.collect(), recorded: order.clone(), witness: order });
    let mut browser = opened(&report);
    for (_, reason) in cases {
        let said = browser.value("text('.missing')");
        assert!(said.as_str().unwrap().contains(reason), "{said}");
        browser.press("ArrowRight");
    }
}

#[test]
fn the_command_is_copied_also_where_the_page_has_no_clipboard() {
    let mut browser = opened(&sample());
    browser.value("void (window.real = navigator.clipboard, delete Navigator.prototype.clipboard)");
    browser.click("#copy");
    assert_eq!(browser.value("real.readText()"), browser.value("text('.command')"));
    assert_eq!(browser.value("text('#copy')"), "Copied");
}

#[test]
fn each_finding_of_a_group_keeps_its_address() {
    let lazy = |field| Finding { benign: Some("lazy".into()), ..race(field, "a.Formats.get:1", "a.Formats.get:2") };
    let report = report(["a.Formats.date", "a.Formats.time", "a.Formats.year"].map(lazy));
    let mut browser = opened_in(Browser::new(1024, 768), &report, &format!("#{}", report.findings[1].id));
    let shown = format!("[{LISTED}, all('.group li').length, all('h2')[0].firstChild.textContent]");
    assert_eq!(browser.value(&shown), json!([1, 3, "Data race on a.Formats.time"]));
    type_filter(&mut browser, "year");
    assert_eq!(browser.value(&shown), json!([1, 3, "Data race on a.Formats.year"]));
}
