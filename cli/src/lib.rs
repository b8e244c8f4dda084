//! The insides of the `aicc` command. This library exists for the command's tests, and none of it is stable.

#![doc(hidden)]
#![allow(missing_docs)]

pub mod scenario;
