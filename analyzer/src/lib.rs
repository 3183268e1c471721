//! From a trace to findings and their witnesses.
