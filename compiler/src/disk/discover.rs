//! Finds the source files under a folder.
