//! Error codes, their messages, and the guard that keeps panics on this side.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

use aicc_runtime::library::{self, Reason, Refusal};
use aicc_runtime::{LoadError, registry};

/// How a call went. Unless it says otherwise, an error has changed nothing. `aicc_last_error` has its message.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AiccResult {
    /// It was done.
    Ok = 0,
    /// A pointer or a handle is null.
    Null = 1,
    /// The handle was freed, or never given out.
    StaleHandle = 2,
    /// Another thread is using the agent or the crowd, or its own callbacks cannot make this call.
    Busy = 3,
    /// The bytes of a blob or a save are truncated, damaged, foreign or newer.
    BadData = 4,
    /// The blob needs something that the schema lacks, or has differently.
    Mismatch = 5,
    /// The agent was loaded with another schema than the host, accessor or behaviour.
    WrongSchema = 6,
    /// No variable, parameter, event, phase or behaviour has that name or number, or the agent has no recording.
    Unknown = 7,
    /// A value has the wrong type or lies outside its enum, or the call is not for a member of a crowd.
    WrongValue = 8,
    /// A buffer or an array is too small. For a save or a recording, the length that it needs was written.
    TooSmall = 9,
    /// A callback is missing, failed or gave an invalid value. It counted as false, zero or failure, and the call ran
    /// to its end.
    Callback = 10,
    /// A graph did not settle, or a list was too long. The call ran to its end, and the agent stays usable.
    Fault = 11,
    /// A file or folder cannot be read or watched.
    Io = 12,
    /// A bug in aicc.
    Panic = 13,
    /// This build of the library lacks the link to the studio.
    Unsupported = 14,
}

/// It is boxed, so that a `Result` without a value is one word.
pub(crate) struct Error(Box<(AiccResult, String)>);

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

impl AiccResult {
    #[cold]
    pub(crate) fn because(self, message: impl ToString) -> Error {
        Error(Box::new((self, message.to_string())))
    }
}

impl Error {
    pub fn code(&self) -> AiccResult {
        self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Error {
        registry::Error::from(error).into()
    }
}

impl From<registry::Error> for Error {
    fn from(error: registry::Error) -> Error {
        let is_mismatch = matches!(error.load_error(), Some(LoadError::Missing(_) | LoadError::Changed(_)));
        if is_mismatch { AiccResult::Mismatch } else { AiccResult::BadData }.because(error)
    }
}

impl From<&Refusal> for Error {
    fn from(refusal: &Refusal) -> Error {
        match refusal.reason() {
            Reason::Unloadable(error) => Error::from(error.clone()).code().because(refusal),
            _ => AiccResult::Io.because(refusal),
        }
    }
}

impl From<library::Error> for Error {
    fn from(error: library::Error) -> Error {
        match error {
            library::Error::Refused(refusal) => Error::from(&*refusal),
            library::Error::Save(_) => AiccResult::BadData.because(error),
            _ => AiccResult::Unknown.because(error),
        }
    }
}

thread_local! {
    static LAST_MESSAGE: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
#[inline(always)]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> AiccResult {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => AiccResult::Ok,
        Ok(Err(error)) => keep(error),
        Err(panic) => keep(bug(panic)),
    }
}

#[cold]
fn bug(panic: Box<dyn Any + Send>) -> Error {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    AiccResult::Panic.because(format!("a bug in aicc: {}", text.unwrap_or("it panicked")))
}

/// Keeps the message for `aicc_last_error`, and gives the code.
#[cold]
fn keep(error: Error) -> AiccResult {
    let (code, message) = *error.0;
    // Static destructors may call in after this thread's storage is gone.
    let _ = LAST_MESSAGE.try_with(|last| last.replace(CString::new(message.replace('\0', " ")).unwrap_or_default()));
    code
}

/// The message of this thread's latest error, in UTF-8. It is never null, and lasts until the thread's next error.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_last_error() -> *const c_char {
    LAST_MESSAGE.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_with_its_message() {
        assert_eq!(guard(|| panic!("out of {}\0", "cheese")), AiccResult::Panic);
        assert_eq!(LAST_MESSAGE.take().to_str(), Ok("a bug in aicc: out of cheese "));
    }
}
