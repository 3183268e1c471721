//! The figures that `--stats` prints.

use std::time::Duration;

use racewit_analyzer::Stats;

use crate::Figure;
use crate::wording::digits;

/// The funnel from events to witnesses, a figure to a line.
pub fn funnel(stats: &Stats, reading: Duration) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut add = |label: &str, value: String| figures.push(Figure { label: label.into(), value });
    let seconds = |time: Duration| format!("{:.3} s", time.as_secs_f64());
    add("threads", digits(stats.threads));
    add("events", digits(stats.events));
    for (kind, events) in &stats.events_by_kind {
        add(&format!("  {kind}"), digits(*events));
    }
    add("variables", digits(stats.variables));
    add("  shared", digits(stats.shared_variables));
    if let Some(suspects) = stats.suspect_variables {
        add("    left by the screen for races", digits(suspects));
    }
    for funnel in &stats.funnels {
        add(&format!("{} candidates", funnel.kind), digits(funnel.candidates));
        add("  after locksets and lock histories", digits(funnel.after_locks));
        add("  after must-happen-before", digits(funnel.after_ordering));
        add("  instances examined", digits(funnel.instances));
        add("    decided by construction", digits(funnel.by_construction));
        add("    decided by order graphs", digits(funnel.by_graph));
        add("    decided by Z3", digits(funnel.by_solver));
        add("  graphs per candidate", format!("{:.3}", funnel.graphs_per_candidate()));
        add("  witnesses", digits(funnel.witnesses));
        add("  undecided", digits(funnel.undecided));
        add("  time", seconds(funnel.time));
    }
    add("time to read the trace", seconds(reading));
    add("time to analyse it", seconds(stats.time));
    add("  of which indexing", seconds(stats.index_time));
    figures
}
