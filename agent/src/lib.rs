//! The JVMTI agent that records and replays a run.
