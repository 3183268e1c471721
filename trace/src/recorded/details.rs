//! What reports say of an event. It is fetched from the file again, for the few events that need it.

use rustc_hash::FxHashMap;

use super::merge::Log;
use super::{Frame, Record, RecordKind, Recording, RecordingError};
use crate::junit::test_name;
use crate::{EventId, Op};

/// The program's side of one event.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    /// Innermost first; the first frame is the event's own.
    pub stack: Vec<Frame>,
    /// Whether no stack was taken at this event, so that `stack` has only its own frame.
    pub callers_unknown: bool,
    /// Then, for an event in a compiler's accessor: that accessor's caller at another visit.
    pub likely_caller: Option<Frame>,
    /// The field from which the instruction took the array or JDK object that it works on.
    pub holder: Option<String>,
    /// The value read or written, as Java would print it; objects as `object #1f`.
    pub value: Option<String>,
    /// For a write, the value that it replaced.
    pub old_value: Option<String>,
    /// The name of the test that it belongs to.
    pub test: Option<String>,
    /// Where the task that the thread was running was submitted, as far as that is certain.
    pub submitted: Vec<Frame>,
    /// The `LazyInit` and `AcceptRace` annotations on the field, the method and their classes, by binary name.
    pub annotations: Vec<String>,
    /// Whether the variable's declared type is a primitive or a class whose objects cannot change.
    pub immutable_type: bool,
}

impl Recording {
    /// The instruction behind an event.
    pub fn frame(&self, event: EventId) -> Frame {
        self.file.frame(self.trace.step(event).place())
    }

    /// The details of each event. One call reads each thread's log once, so ask for all events together.
    pub fn details(&self, events: &[EventId]) -> Result<Vec<Details>, RecordingError> {
        let mut wanted: FxHashMap<usize, Wanted> = FxHashMap::default();
        for (index, &event) in events.iter().enumerate() {
            let step = self.trace.step(event);
            let logical = &self.sources.logical_threads[step.logical() as usize];
            wanted
                .entry(logical.log)
                .or_default()
                .entry((logical.ordinal, step.place(), step.visit))
                .or_default()
                .push(index);
        }
        let mut details: Vec<Details> = events.iter().map(|&event| self.details_from_tables(event)).collect();
        for (index, log) in Log::all(&self.file).into_iter().enumerate() {
            if let Some(wanted) = wanted.remove(&index) {
                self.add_logged_details(log, wanted, events, &mut details)?;
            }
        }
        Ok(details)
    }

    fn details_from_tables(&self, event: EventId) -> Details {
        let frame = self.frame(event);
        let place = self.trace.step(event).place();
        let field = self.variable_of(event).map(|variable| self.trace.variable_name(variable));
        let declaring = field.and_then(|field| Some(field.rsplit_once('.')?.0));
        let method = format!("{}.{}", frame.class, frame.method);
        let targets = [field, declaring, Some(&method), Some(&frame.class)].into_iter().flatten();
        let own_stack = self.own_stack(event);
        let other_stack = self.sources.stacks.first_at(place).filter(|_| own_stack.is_none());
        Details {
            annotations: targets.filter_map(|target| self.file.annotations.get(target)).flatten().cloned().collect(),
            stack: self.stack_at(place, own_stack),
            callers_unknown: own_stack.is_none(),
            likely_caller: self.caller_of_accessor(place, other_stack),
            holder: self.holder_at(place),
            test: self.test_of(event).map(test_name),
            ..Details::default()
        }
    }

    fn add_logged_details(
        &self,
        mut log: Log<'_>,
        mut wanted: Wanted,
        events: &[EventId],
        details: &mut [Details],
    ) -> Result<(), RecordingError> {
        let (mut scopes, mut scopes_begun, mut task) = (vec![0], 0, None);
        let mut stacks: FxHashMap<u32, u32> = FxHashMap::default();
        // A flag for the places that are wanted spares most records a look-up.
        let mut places = [false; 256];
        wanted.keys().for_each(|&(_, place, _)| places[place as usize % places.len()] = true);
        let may_be_wanted = |record: &Record| places[record.place as usize % places.len()];
        let matters = |record: &Record| {
            may_be_wanted(record)
                || matches!(
                    record.kind,
                    RecordKind::Initialise | RecordKind::Test | RecordKind::Finish | RecordKind::Task
                )
        };
        while !wanted.is_empty()
            && let Some(record) = log.take_up_to(matters)?
        {
            match record.kind {
                RecordKind::Initialise | RecordKind::Test => {
                    scopes_begun += 1;
                    scopes.push(scopes_begun);
                }
                RecordKind::Finish if scopes.len() > 1 => drop(scopes.pop()),
                RecordKind::Task => task = Some(record.value),
                _ if !may_be_wanted(&record) => {}
                RecordKind::Stack => drop(stacks.insert(record.place, record.value as u32)),
                _ => {
                    let key = (scopes[scopes.len() - 1], record.place, record.visit);
                    let Some(indices) = wanted.get_mut(&key) else { continue };
                    for index in indices.extract_if(.., |index| self.is_source_of(&record, events[*index])) {
                        let details = &mut details[index];
                        if record.kind == RecordKind::Stuck {
                            details.stack = self.stack_at(record.place, Some(record.old as u32));
                            (details.callers_unknown, details.likely_caller) = (false, None);
                        } else if let (true, Some(&latest)) = (details.callers_unknown, stacks.get(&record.place)) {
                            details.likely_caller = self.caller_of_accessor(record.place, Some(latest));
                        }
                        details.submitted = task.map(|task| self.submission_of(task)).unwrap_or_default();
                        self.add_values(&record, details);
                    }
                    if indices.is_empty() {
                        wanted.remove(&key);
                    }
                }
            }
        }
        Ok(())
    }

    /// Tells apart the records of one step, such as the elements that one `arraycopy` writes.
    fn is_source_of(&self, record: &Record, event: EventId) -> bool {
        let is_memory = matches!(record.kind, RecordKind::Read | RecordKind::Write | RecordKind::Update);
        !is_memory
            || self.variable_of(event).is_none_or(|v| self.sources.slots[v.index()] == (record.object, record.slot))
    }

    fn variable_of(&self, event: EventId) -> Option<crate::VariableId> {
        match self.trace.event(event).op {
            Op::Read { variable, .. } | Op::Write { variable, .. } | Op::Update { variable, .. } => Some(variable),
            _ => None,
        }
    }

    fn add_values(&self, record: &Record, details: &mut Details) {
        let (variable, descriptor) = split_name(self.file.name(record.name));
        if PRIVATE_CONTENTS.contains(&variable) {
            return;
        }
        details.immutable_type = descriptor.len() == 1
            || IMMUTABLE.iter().any(|class| descriptor.starts_with(class))
            || self.is_immutable(descriptor, record.value);
        details.value = shown_value(record, descriptor);
        let writes = [RecordKind::Write, RecordKind::Update, RecordKind::KeyWrite, RecordKind::KeyUpdate];
        details.old_value = writes.contains(&record.kind).then(|| show(record.old, descriptor));
    }

    fn caller_of_accessor(&self, place: u32, stack: Option<u32>) -> Option<Frame> {
        let is_accessor = |frame: &Frame| frame.method.starts_with("access$");
        let stack = stack.filter(|_| is_accessor(&self.file.frame(place)))?;
        self.file.stack(stack).into_iter().find(|frame| !is_accessor(frame))
    }
}

/// By the logical thread's ordinal on its thread, the place and the visit: the indices of the events asked for.
type Wanted = FxHashMap<(u32, u32, u32), Vec<usize>>;

/// Passwords and keys are kept in these, and details go into reports.
const PRIVATE_CONTENTS: [&str; 2] = ["char[]", "byte[]"];
const IMMUTABLE: [&str; 9] = [
    "Ljava/lang/String;",
    "Ljava/lang/Integer;",
    "Ljava/lang/Long;",
    "Ljava/lang/Boolean;",
    "Ljava/lang/Double;",
    "Ljava/lang/Class;",
    "Ljava/math/Big",
    "Ljava/time/",
    "Ljava/util/regex/Pattern;",
];

/// A variable's entry in the table of names is its name, a space and the descriptor of its type.
pub(super) fn split_name(entry: &str) -> (&str, &str) {
    entry.rsplit_once(' ').unwrap_or((entry, ""))
}

pub(super) fn shown_value(record: &Record, descriptor: &str) -> Option<String> {
    use RecordKind::*;
    match record.kind {
        Read | Write | Update | KeyRead | KeyWrite | KeyUpdate => Some(show(record.value, descriptor)),
        KeyPresent => Some(if record.value == 0 { "absent" } else { "present" }.to_owned()),
        _ => None,
    }
}

fn show(value: i64, descriptor: &str) -> String {
    match descriptor {
        "Z" => (value != 0).to_string(),
        "C" => format!("{:?}", char::from_u32(u32::from(value as u16)).unwrap_or(char::REPLACEMENT_CHARACTER)),
        "B" | "S" | "I" | "J" => value.to_string(),
        "F" => format!("{:?}", f32::from_bits(value as u32)),
        "D" => format!("{:?}", f64::from_bits(value as u64)),
        _ if value == 0 => "null".to_owned(),
        _ => format!("object #{:x}", value.unsigned_abs()),
    }
}
