//! Tests the packages as their users have them: in folders outside the checkout, with nothing else of racewit's.

mod builds;
mod frameworks;
mod installing;
mod junit;
mod regression;
mod services;
mod support;
