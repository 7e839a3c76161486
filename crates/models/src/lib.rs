//! Language models: what is sent to them, how, and what their replies mean.
