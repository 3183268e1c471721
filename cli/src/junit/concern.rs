//! The code that a stored witness guards: whether a test still reaches it, and which findings are about it.

use std::collections::{BTreeSet, HashSet};

use racewit_report::{Event, Finding, Frame};
use racewit_trace::junit::test_name;
use racewit_trace::recorded::{Hold, Visit};
use racewit_trace::witness::{Plan, PlannedPlace, StoredWitness};

/// A stored witness, held against what a test has just done.
pub struct Concern<'a> {
    stored: &'a StoredWitness,
    /// Each with the lasting name of its method.
    visits: Vec<(String, Visit)>,
}

impl<'a> Concern<'a> {
    pub fn new(stored: &'a StoredWitness, visits: Vec<Visit>) -> Self {
        let named = |visit: Visit| (lasting_name(&visit.frame.class, &visit.frame.method), visit);
        Self { stored, visits: visits.into_iter().map(named).collect() }
    }

    /// The methods to store for a finding of this test.
    pub fn methods_of(finding: &Finding, test: &str) -> Vec<String> {
        let writes = finding.variation.iter().flat_map(|it| [&it.recorded, &it.witness]).flatten();
        without_tests(methods(&finding.events.iter().chain(writes).cloned().collect::<Vec<_>>()).collect(), test)
    }

    /// Those for a failure, which shows far from its cause: the methods whose order its plan forces.
    pub fn methods_in(plan: &Plan, test: &str) -> Vec<String> {
        let places = plan.places.iter().chain(plan.aims.iter().flat_map(|aim| [&aim.at, &aim.until]));
        let methods = places.filter_map(PlannedPlace::method);
        without_tests(methods.map(|(class, method)| lasting_name(class, method)).collect(), test)
    }

    /// Whether two threads ran the guarded methods or, where a fix has renamed those, used the guarded field.
    pub fn is_reached(&self) -> bool {
        if !self.stored.is_predicted() {
            // The cure is mostly to merge some of them, and a read's other side may be anywhere.
            let is_on_variable = |visit: &Visit| visit.variable.is_some() && visit.variable == self.stored.variable;
            return is_concurrent(
                self.visits.iter().filter(|(it, visit)| self.guards_class_of(it) || is_on_variable(visit)),
            );
        }
        let in_guarded = || self.visits.iter().filter(|(method, _)| self.stored.methods.contains(method));
        let ran_all = self.stored.methods.iter().all(|guarded| in_guarded().any(|(method, _)| method == guarded));
        if ran_all && is_concurrent(in_guarded()) {
            return true;
        }
        let on_field =
            || self.visits.iter().filter(|(method, visit)| self.is_field(visit) && !method.ends_with("init>"));
        is_concurrent(on_field()) && on_field().any(|(method, _)| !self.stored.methods.contains(method))
    }

    /// Whether a finding of the stored kind is the stored one, in the shape that it has now.
    pub fn covers(&self, variable: Option<&str>, events: &[Event]) -> bool {
        let guarded = &self.stored.methods;
        if variable == self.stored.variable.as_deref() {
            return methods(events).any(|method| self.guards_class_of(&method)) || variable.is_some_and(names_field);
        }
        let is_in_use =
            |(method, visit): &(String, Visit)| guarded.contains(method) && visit.variable == self.stored.variable;
        methods(events).any(|method| guarded.contains(&method)) && !self.visits.iter().any(is_in_use)
    }

    /// Whether a hold is in the guarded code.
    pub fn has(&self, hold: &Hold) -> bool {
        hold.aim.at.method().is_some_and(|(class, method)| self.guards_class_of(&lasting_name(class, method)))
    }

    fn guards_class_of(&self, method: &str) -> bool {
        self.stored.methods.iter().any(|guarded| outer_class(guarded) == outer_class(method))
    }

    fn is_field(&self, visit: &Visit) -> bool {
        visit.variable == self.stored.variable && visit.variable.as_deref().is_some_and(names_field)
    }
}

/// Leaves out the test's own methods if there are others, since a regression test is often a copy by another name.
fn without_tests(all: BTreeSet<String>, test: &str) -> Vec<String> {
    let test = test_name(test);
    let is_tests = |method: &String| test.starts_with(&format!("{}.", outer_class(method)));
    let keeps_tests = all.iter().all(is_tests);
    all.into_iter().filter(|method| keeps_tests || !is_tests(method)).collect()
}

fn lasting_name(class: &str, method: &str) -> String {
    Frame { class: class.to_owned(), method: method.to_owned(), ..Frame::default() }.lasting_name()
}

fn methods(events: &[Event]) -> impl Iterator<Item = String> {
    let own = |event: &Event| {
        event.stack.iter().find(|frame| !frame.is_jdk() && !frame.is_accessor()).map(Frame::lasting_name)
    };
    events.iter().filter_map(own)
}

/// Code that logs nothing can have run on any number of threads.
fn is_concurrent<'a>(visits: impl Iterator<Item = &'a (String, Visit)>) -> bool {
    let threads: HashSet<_> = visits.map(|(_, visit)| visit.thread).collect();
    threads.len() > 1 || threads.contains(&None)
}

/// An array or a JDK object is named by its type, which unrelated code has too.
fn names_field(variable: &str) -> bool {
    !variable.ends_with("[]") && !variable.starts_with("java.")
}

fn outer_class(method: &str) -> &str {
    let class = method.rsplit_once('.').map_or(method, |(class, _)| class);
    class.split('$').next().unwrap_or(class)
}
