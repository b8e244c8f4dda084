//! The caller's pointers, checked for null. Each function trusts that any other pointer is valid.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use crate::AiccResult;
use crate::error::{Error, Result};

#[cold]
pub(crate) fn null(name: &str) -> Error {
    AiccResult::Null.because(format!("`{name}` is null"))
}

pub(crate) unsafe fn input<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

pub(crate) unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| null(name))
}

/// For results that the caller may do without.
pub(crate) unsafe fn offer<T>(pointer: *mut T, value: T) {
    if !pointer.is_null() {
        unsafe { pointer.write(value) };
    }
}

/// An empty slice may be null.
pub(crate) unsafe fn slice<'a, T>(pointer: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    match length {
        0 => Ok(&[]),
        _ if pointer.is_null() => Err(null(name)),
        _ if length > isize::MAX as usize / size_of::<T>() => {
            Err(AiccResult::WrongValue.because(format!("`{name}` cannot be {length} long")))
        }
        _ => Ok(unsafe { std::slice::from_raw_parts(pointer, length) }),
    }
}

/// An array to fill, which may be null if it is empty.
pub(crate) unsafe fn outputs<'a, T>(pointer: *mut T, length: usize, name: &str) -> Result<&'a mut [MaybeUninit<T>]> {
    let pointer = pointer.cast::<MaybeUninit<T>>();
    let is_empty = unsafe { slice(pointer, length, name) }?.is_empty();
    Ok(if is_empty { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(pointer, length) } })
}

/// Writes how many bytes there are to `length`, and then the bytes to `buffer` if they fit.
pub(crate) unsafe fn write_bytes(
    bytes: impl AsRef<[u8]>,
    buffer: *mut u8,
    capacity: usize,
    length: *mut usize,
) -> Result {
    let bytes = bytes.as_ref();
    if *unsafe { output(length, "length") }?.write(bytes.len()) > capacity {
        let message = format!("it takes {} bytes, and the buffer has {capacity}", bytes.len());
        return Err(AiccResult::TooSmall.because(message));
    }
    unsafe { outputs(buffer, bytes.len(), "buffer") }?.write_copy_of_slice(bytes);
    Ok(())
}

pub(crate) unsafe fn strings<'a>(pointers: *const *const c_char, count: usize, name: &str) -> Result<Vec<&'a str>> {
    let singular = name.trim_end_matches('s');
    unsafe { slice(pointers, count, name) }?.iter().map(|&pointer| unsafe { string(pointer, singular) }).collect()
}

pub(crate) unsafe fn string<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(null(name));
    }
    unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|_| AiccResult::WrongValue.because(format!("`{name}` is not UTF-8")))
}
