//! The planlens viewer.
