//! The part of the compiler that touches the file system.

mod discover;

use std::path::Path;
use std::{fs, io};

pub use discover::{discover, is_source};

use crate::Sources;

/// The file system, as [`Sources`].
#[derive(Clone, Copy, Debug)]
pub struct Disk;

impl Sources for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        fs::read(path)
    }
}
