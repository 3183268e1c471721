//! The HTML report in a real browser: `chromium` on the path, or the one that `$CHROMIUM` names.

use std::os::unix::fs::MetadataExt;
use std::process::Command;
use std::{env, fs};

use racewit_report::{Finding, Format, Report};
use serde_json::{Value, json};

use crate::escaping::{HOSTILE, hostile};
use crate::support::{rendered, report, sample};

/// What each test's script can use.
const HELPERS: &str = r#"
    const all = selector => [...document.querySelectorAll(selector)];
    const text = selector => document.querySelector(selector).textContent;
    const press = key => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    const pressUntil = (key, done) => { for (let i = 0; i < 100 && !done(); i++) press(key); };
"#;

/// Opens the report, runs a script as a reader's hands, and gives what it returns.
fn in_browser(report: &Report, script: &str) -> Value {
    in_browser_with(&[], report, script)
}

fn in_browser_with(flags: &[&str], report: &Report, script: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let driver = format!(
        "<script>{HELPERS} let result;
         try {{ result = (() => {{ {script} }})(); }} catch (error) {{ result = error.stack; }}
         document.documentElement.textContent = 'RESULT ' + encodeURIComponent(JSON.stringify(result)) + ' ';</script>"
    );
    fs::write(&page, rendered(report, Format::Html) + &driver).unwrap();
    let mut chromium = Command::new(env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args(["--disable-component-update", "--disable-sync", "--disable-quic", "--dump-dom"]).args(flags);
    // Chromium does not start as root with its sandbox.
    chromium.args((page.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", folder.path().join("profile").display())).arg(&page);
    let output = chromium.output().expect("these tests need Chromium");
    let dom = String::from_utf8_lossy(&output.stdout);
    let result = dom.split(' ').skip_while(|word| !word.ends_with("RESULT")).nth(1);
    let result = result.unwrap_or_else(|| panic!("no result: {}", String::from_utf8_lossy(&output.stderr)));
    serde_json::from_str(&percent_encoding::percent_decode_str(result).decode_utf8().unwrap()).unwrap()
}

#[test]
fn a_reader_steps_through_a_witness_and_sees_its_source() {
    let script = r#"
        pressUntil("j", () => text("h2").includes("Cart.total"));
        const critical = text('#source .here');
        press("ArrowLeft");
        const moved = text('#source .here') !== critical && all(".selected").length === 1;
        press("o");
        const crossed = all(".orders figure")[0].contains(all(".selected")[0]);
        all(".orders figure:last-child .critical")[0].dispatchEvent(new MouseEvent("click"));
        return {
            moved, crossed, clicked: text('#source .here') === critical, source: critical.includes("total"),
            critical: all(".critical").length, drawn: [".lane", ".bar", ".arrow", ".fold"].every(it => all(it).length),
            requests: performance.getEntriesByType("resource").length,
        };"#;
    let expected = json!({
        "moved": true, "crossed": true, "clicked": true, "source": true, "critical": 4, "drawn": true, "requests": 0,
    });
    assert_eq!(in_browser(&sample(), script), expected);
}

#[test]
fn the_page_follows_the_system_s_light_or_dark_setting() {
    let script = r#"
        const { color, backgroundColor } = getComputedStyle(document.body);
        return [color, backgroundColor].map(it => it.match(/\d+/)[0] > 128);"#;
    assert_eq!(in_browser(&sample(), script), json!([false, true]));
    assert_eq!(in_browser_with(&["--force-dark-mode"], &sample(), script), json!([true, false]));
}

#[test]
fn a_deadlock_shows_its_cycle() {
    let script = r#"
        pressUntil("j", () => text("h2").startsWith("Deadlock"));
        return [all(".cycle .thread").map(it => it.textContent).sort(), all(".cycle .head").length];"#;
    assert_eq!(in_browser(&sample(), script), json!([["main", "restocker"], 2]));
}

#[test]
fn the_program_s_text_stays_text() {
    let script = r#"
        const first = text("h3 + .frame"), images = [];
        for (const _ of all('#list a')) { images.push(...all("img")); press("j"); }
        return [first, images.length, document.title];"#;
    let result = in_browser(&hostile(), script);
    assert!(result[0].as_str().is_some_and(|text| text.contains(HOSTILE)), "{result}");
    assert_eq!((&result[1], &result[2]), (&json!(0), &json!("racewit report")));
}

#[test]
fn of_a_thousand_findings_only_one_is_drawn_and_the_filter_finds_any() {
    let model = sample().findings.into_iter().find(|finding| finding.variable.is_some()).unwrap();
    let many = report((0..1000).map(|n| Finding { variable: Some(format!("shop.Cart.field{n}_")), ..model.clone() }));
    let script = r#"
        const listed = all('#list a').length, filter = all('#filter')[0];
        filter.value = "FIELD777_";
        filter.dispatchEvent(new Event("input"));
        press("j");
        const left = all('#list a:not([hidden])').length;
        return [listed, left, text("h2").includes("field777_"), all(".orders").length];"#;
    assert_eq!(in_browser(&many, script), json!([1000, 1, true, 1]));
}
