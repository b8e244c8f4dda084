//! The part of the compiler that touches the file system.

mod discover;
