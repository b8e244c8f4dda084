//! Talks to `aicc lsp` as an editor does. In the texts of these tests, `§` is the cursor.

mod completion;
mod diagnostics;
mod editor;
mod navigation;
mod protocol;
