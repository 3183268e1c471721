//! A race on a JDK object or an array goes by the field that holds it.

use std::path::Path;

use racewit_report::{Format, Report, Rules, Suppressions};
use racewit_trace::recorded::Chunk;
use racewit_trace::recorded::RecordKind::{Mutate, Query};

use crate::recording::Run;
use crate::support::rendered;

const GET: &str = "a.Prices.get:3";
const PUT: &str = "a.Prices.put:7";

fn race(holders: &[(&str, &str)]) -> Report {
    let mut run = Run::on("java.util.HashMap");
    for (place, field) in holders {
        let place = run.place(place);
        run.chunks.push(Chunk::holder(place, field.to_string()));
    }
    run.log(1, Query, (GET, 1), 0).log(2, Mutate, (PUT, 1), 0).report()
}

#[test]
fn every_format_names_the_field_and_the_id_stays() {
    let (plain, held) = (race(&[]), race(&[(GET, "a.Prices.cache")]));
    for format in Format::ALL.into_iter().filter(|&format| format != Format::Json) {
        assert!(rendered(&held, format).contains("Data race on a.Prices.cache (java.util.HashMap)"), "{format}");
    }
    let (plain, held) = (&plain.findings[0], &held.findings[0]);
    assert_eq!(plain.title(), "Data race on java.util.HashMap");
    assert_eq!((&held.id, &held.variable, &held.witness), (&plain.id, &plain.variable, &plain.witness));
}

#[test]
fn of_two_fields_it_is_the_one_that_is_written_through() {
    let report = race(&[(GET, "a.Prices.alias"), (PUT, "a.Prices.cache")]);
    assert_eq!(report.findings[0].holder.as_deref(), Some("a.Prices.cache"));
}

#[test]
fn a_suppression_matches_the_field_or_the_class() {
    for (pattern, accepted) in [("a.Prices.cache", 1), ("java.util.HashMap", 1), ("a.Prices.other", 0)] {
        let entry = format!("race field={pattern} reason=Known.");
        let mut report = race(&[(PUT, "a.Prices.cache")]);
        Rules { suppressions: Suppressions::parse(Path::new("ok.txt"), &entry).ok(), ..Rules::default() }
            .apply(&mut report);
        assert_eq!(report.accepted.len(), accepted, "{pattern}");
    }
}
