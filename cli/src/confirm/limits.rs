//! How much time confirming and searching may take, and which failures count.

use std::time::{Duration, Instant};

use clap::Args;
use racewit_protocol::options;

use crate::execution::Execution;
use crate::options::duration;
use crate::{console, interrupt};

const USUAL_TIME: Duration = Duration::from_secs(120);
/// A finding that is being confirmed when the time is up has this much longer.
const OVERTIME: Duration = Duration::from_secs(20);
const USUAL_DELAY: Duration = Duration::from_secs(1);

/// The flags that go with `--confirm`.
#[derive(Args, Debug)]
pub struct LimitFlags {
    /// A replay that takes longer hangs [default: 10s more than five times the recorded run]
    #[arg(long, value_name = "TIME", value_parser = duration, requires = "confirm")]
    hang_after: Option<Duration>,
    #[arg(long = options::MAX_TIME.name, help = options::MAX_TIME.help, value_name = "TIME", value_parser = duration)]
    max_time: Option<Duration>,
    #[arg(long = options::MAX_DELAY.name, help = options::MAX_DELAY.help, value_name = "TIME", value_parser = duration)]
    max_delay: Option<Duration>,
}

#[derive(Clone, Copy, Default)]
pub struct Limits {
    /// By default, when a replay hangs depends on the recorded run's time.
    pub hang_after: Option<Duration>,
    /// No run starts after this.
    pub deadline: Option<Instant>,
    pub max_delay: Option<Duration>,
}

impl LimitFlags {
    /// Starts the clock, for a recorded run that took so long.
    pub fn start(&self, recorded: Duration) -> Limits {
        let deadline = Instant::now().checked_add(self.max_time.unwrap_or(USUAL_TIME.max(recorded)));
        deadline.and_then(|it| it.checked_add(OVERTIME)).into_iter().for_each(interrupt::end_runs_at);
        Limits { hang_after: self.hang_after, deadline, max_delay: self.max_delay }
    }
}

impl Limits {
    /// The same limits, with so much time at most.
    pub fn within(self, time: Duration) -> Self {
        Self { deadline: self.deadline.into_iter().chain(Instant::now().checked_add(time)).min(), ..self }
    }

    /// Likewise, with the time that `--confirm` has by default.
    pub fn for_usual_time(self, recorded: Duration) -> Self {
        self.within(USUAL_TIME.max(recorded))
    }

    /// Whether another run may start.
    pub fn allow_more(&self) -> bool {
        !interrupt::stopped_work() && self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    /// The same limits, with a part of the time that is left.
    pub fn share(self, parts: u32) -> Self {
        Self { deadline: self.time_left().map(|left| Instant::now() + left / parts), ..self }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|end| end.saturating_duration_since(Instant::now()))
    }

    /// The end of a line of progress.
    pub fn time_left_in_words(&self) -> String {
        self.time_left().map_or(String::new(), |left| format!(", {} s left", left.as_secs()))
    }

    /// For how many milliseconds a thread may be held. Letting it go takes time too.
    pub fn longest_hold(&self) -> u32 {
        self.max_delay.unwrap_or(USUAL_DELAY).mul_f32(0.9).as_millis().try_into().unwrap_or(u32::MAX)
    }

    /// Says if the time ran out before every finding had its replay.
    pub fn tell_of_unconfirmed(&self, report: &racewit_report::Report) {
        let left = report.findings.iter().filter(|finding| finding.status.is_none()).count();
        if left > 0 && !self.allow_more() && !interrupt::stopped_work() {
            console::note(&format!("The time ran out with {left} of the findings not replayed; see --max-time."));
        }
    }

    /// Words for the delay that a run's schedule needed, if that is too long for its failure to count.
    pub fn undue_delay(&self, run: &Execution) -> Option<String> {
        let delay = Duration::from_millis(run.replay.as_ref()?.delay_millis);
        let words = || format!("only if a thread is held up for {:.0} s (see --max-delay)", delay.as_secs_f64().ceil());
        (delay > self.max_delay.unwrap_or(USUAL_DELAY)).then(words)
    }
}
