//! The planlens policy module.
