//! The suppression file.

use std::fs;
use std::path::Path;

use racewit_report::{Finding, Report, Rules, Suppressions};
use racewit_trace::Kind;

use crate::support::{access, race, report, variables};

fn shop() -> Report {
    report([
        race("shop.Cart.count", "shop.Cart.add:41", "shop.Cart.size:57"),
        race("shop.Stats.hits", "shop.Stats$Line.lambda$hit$0:7", "shop.Stats$Line.toString:9"),
        race("int[]", "shop.Stock.fill:3", "shop.Stock.fill:3"),
        Finding::new(Kind::LostWakeup, None, vec![access("main", "shop.Stock.await:12")]),
    ])
}

fn judged(suppressions: Suppressions, mut report: Report) -> Report {
    Rules { suppressions: Some(suppressions), ..Rules::default() }.apply(&mut report);
    report
}

fn parse(text: &str) -> anyhow::Result<Suppressions> {
    Suppressions::parse(Path::new("accepted.txt"), text)
}

#[test]
fn each_pattern_accepts_just_what_it_describes() {
    for (entry, accepted) in [
        ("race field=shop.Cart.count", &["shop.Cart.count"][..]),
        ("race field=shop.*", &["shop.Cart.count", "shop.Stats.hits"]),
        ("race field=int[]", &["int[]"]),
        ("race field=Cart.count", &[]),
        ("race class=shop.Stats", &["shop.Stats.hits"]),
        ("race method=hit", &["shop.Stats.hits"]),
        ("race class=shop.Cart method=size", &["shop.Cart.count"]),
        ("race class=shop.Cart method=fill", &[]),
        ("race field=shop.Cart.count method=fill", &[]),
        ("deadlock class=shop.Stock", &[""]),
        ("* class=shop.Stock", &["", "int[]"]),
    ] {
        let report = judged(parse(&format!("{entry} reason=Known.")).unwrap(), shop());
        assert_eq!(variables(&report.accepted), accepted, "{entry}");
        assert_eq!(report.findings.len() + accepted.len(), 4, "{entry}");
        assert_eq!(report.unused_suppressions.len(), usize::from(accepted.is_empty()), "{entry}");
    }
}

#[test]
fn suppressing_a_race_hides_no_other_on_its_variable_or_below_its_method() {
    let mut below = race("A.x", "A.set:3", "A.get:4");
    below.events[1].stack.extend(access("worker", "A.toString:2").stack);
    let both = report([race("A.x", "A.set:3", "A.toString:1"), below]);
    let report = judged(parse("race field=A.x method=toString reason=Only shown.").unwrap(), both);
    assert_eq!(report.findings.iter().map(Finding::locations).collect::<Vec<_>>(), [["A.java:3", "A.java:4"]]);
}

#[test]
fn the_saved_sample_reads_the_same_however_an_editor_saves_it() {
    let sample = include_str!("../samples/suppressions.txt");
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let shouted = sample.replace("race ", "RACE ").replace("field=", "Field=").replace("reason=", "REASON=");
    let spellings: [Vec<u8>; 7] = [
        sample.into(),
        sample.replace('\n', "\r\n").into(),
        sample.replace('\n', "\r").into(),
        format!("\u{feff}{sample}").into(),
        utf16(sample),
        sample.replace('\n', " \t\n\n  ").replace('=', " = ").into(),
        shouted.into(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("accepted.txt");
    for bytes in spellings {
        fs::write(&path, bytes).unwrap();
        let report = judged(Suppressions::load(std::slice::from_ref(&path)).unwrap(), shop());
        assert_eq!(variables(&report.accepted), ["", "shop.Stats.hits"]);
        assert_eq!(report.accepted[1].acceptance.as_ref().unwrap().reason, "Statistics may be a little off.");
        let unused: Vec<_> = report.unused_suppressions.iter().map(|unused| unused.entry.as_str()).collect();
        assert_eq!(unused, ["* class=org.example.legacy.*"]);
    }
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    for (entry, complaint) in [
        ("racy field=a reason=x", "`racy` is not a kind"),
        ("race field=a", "has no reason"),
        ("race field=a reason=", "has no reason"),
        ("race reason=x field=a", "has no `field`, `class` or `method`"),
        ("race feild=a reason=x", "found `feild`"),
        ("race field=a b reason=x", "found `b`"),
        ("race field= reason=x", "`field` has no pattern"),
        ("race field=a,b reason=x", "`a,b` is not one name"),
        ("race field=a field=b reason=x", "`field` is given twice"),
    ] {
        let error = format!("{:#}", parse(&format!("# A comment\n\n{entry}\n")).unwrap_err());
        assert!(error.starts_with("accepted.txt:3: ") && error.contains(complaint), "{entry}: {error}");
    }
}

#[test]
fn a_new_file_replaces_what_the_old_one_accepted() {
    let first = judged(parse("race field=int[] reason=Known.").unwrap(), shop());
    let second = judged(parse("race field=*.count reason=Known.").unwrap(), first);
    assert_eq!(variables(&second.accepted), ["shop.Cart.count"]);
}

#[test]
fn a_file_may_give_its_format() {
    let parse = |text: &str| Suppressions::parse(std::path::Path::new("rules"), text).map(drop);
    parse("# ours\nFormat  1\nrace field=a.B.c reason=known").unwrap();
    assert!(parse("format 2").unwrap_err().to_string().contains("rules:1: it has format `2`"));
}
