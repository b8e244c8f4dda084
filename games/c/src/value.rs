//! Values as C holds them, and their conversion to the runtime's bits.

use std::ffi::c_char;
use std::fmt::Display;
use std::io::Write;

use aicc_runtime::format::{Data, Interface, Raw, Width};
use aicc_runtime::{Handle, Text, Time, Type, Value, Vec2, Vec3};
use smallvec::SmallVec;

use crate::error::Result;
use crate::signature::Field;
use crate::{AiccResult, pointers};

/// The game's id for something. Behaviours only pass it on and compare it.
pub type AiccHandle = u64;

/// The `AiccHandle` that behaviours call `none`.
pub const AICC_NONE: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// A moment on the game's clock, from `aicc_seconds` or `aicc_nanoseconds`. It is a struct so that a number without a
/// unit does not compile.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccTime {
    /// Since the clock started.
    pub nanoseconds: u64,
}

/// A vector in the plane.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct AiccVec2 {
    pub x: f32,
    pub y: f32,
}

/// A vector in space.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct AiccVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// UTF-8 text that does not end in a zero byte: print it with `%.*s`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AiccText {
    /// What `aicc_text_id` gives for it: a number to look it up by.
    pub id: u64,
    /// In a callback, these last until it returns.
    pub bytes: *const c_char,
    /// In bytes.
    pub length: usize,
}

/// What an `AiccValue` holds.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum AiccType {
    Nothing = 0,
    Bool = 1,
    Int = 2,
    Float = 3,
    Vec2 = 4,
    Vec3 = 5,
    Handle = 6,
    Variant = 7,
    Text = 8,
    /// Begins an event. `index` is its position in the schema.
    Event = 9,
}

/// The data of an `AiccValue`.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub union AiccData {
    /// Any byte but zero is true.
    pub boolean: u8,
    pub integer: i32,
    pub number: f32,
    pub vec2: AiccVec2,
    pub vec3: AiccVec3,
    pub handle: AiccHandle,
    /// The position of a variant in its enum, or of an event in the schema.
    pub index: u32,
    pub text: AiccText,
}

/// A value of any type.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AiccValue {
    /// An `AiccType`.
    pub r#type: u32,
    /// The member for that type.
    pub data: AiccData,
}

/// The time that is nearest to so many seconds. Negative seconds and NaN count as zero.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_seconds(seconds: f64) -> AiccTime {
    Time::from_secs_f64(seconds).into()
}

/// The time after so many nanoseconds.
#[unsafe(no_mangle)]
pub extern "C" fn aicc_nanoseconds(nanoseconds: u64) -> AiccTime {
    AiccTime { nanoseconds }
}

/// The id that a text has in every behaviour: its 64-bit FNV-1a hash. It is 0 for null, or if that is not UTF-8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aicc_text_id(text: *const c_char) -> u64 {
    unsafe { pointers::string(text, "text") }.map_or(0, Text::id_of)
}

impl From<AiccTime> for Time {
    #[inline(always)]
    fn from(time: AiccTime) -> Time {
        Time::from_nanos(time.nanoseconds)
    }
}

impl From<Time> for AiccTime {
    #[inline(always)]
    fn from(time: Time) -> AiccTime {
        AiccTime { nanoseconds: time.as_nanos() }
    }
}

impl Data for AiccVec2 {
    const WIDTH: Width = Vec2::WIDTH;

    fn from_raw(raw: Raw) -> Self {
        let Vec2 { x, y } = Vec2::from_raw(raw);
        AiccVec2 { x, y }
    }

    fn to_raw(self) -> Raw {
        Vec2 { x: self.x, y: self.y }.to_raw()
    }
}

impl Data for AiccVec3 {
    const WIDTH: Width = Vec3::WIDTH;

    fn from_raw(raw: Raw) -> Self {
        let Vec3 { x, y, z } = Vec3::from_raw(raw);
        AiccVec3 { x, y, z }
    }

    fn to_raw(self) -> Raw {
        Vec3 { x: self.x, y: self.y, z: self.z }.to_raw()
    }
}

impl AiccText {
    pub(crate) const EMPTY: AiccText = AiccText::new(Text::id_of(""), "");

    pub(crate) const fn new(id: u64, text: &str) -> AiccText {
        AiccText { id, bytes: text.as_ptr().cast(), length: text.len() }
    }

    pub(crate) fn borrowing(text: &str) -> AiccText {
        AiccText::new(Text::id_of(text), text)
    }

    /// Lends `job` the text of something, without allocating unless that is very long.
    pub(crate) fn of<R>(thing: impl Display, job: impl FnOnce(AiccText) -> R) -> R {
        let mut bytes = SmallVec::<[u8; 256]>::new();
        let _infallible = write!(bytes, "{thing}");
        let text = str::from_utf8(&bytes).unwrap_or_default();
        job(AiccText::borrowing(text))
    }
}

impl AiccValue {
    pub(crate) const NOTHING: AiccValue = AiccValue::new(AiccType::Nothing, AiccData { text: AiccText::EMPTY });

    pub(crate) const fn new(ty: AiccType, data: AiccData) -> AiccValue {
        AiccValue { r#type: ty as u32, data }
    }

    pub(crate) fn is(&self, ty: AiccType) -> bool {
        self.r#type == ty as u32
    }

    /// A variant becomes its name.
    #[inline(always)]
    pub(crate) fn from_value(value: Value<'_>) -> AiccValue {
        let (ty, data) = match value {
            Value::Bool(value) => (AiccType::Bool, AiccData { boolean: value.into() }),
            Value::Int(integer) => (AiccType::Int, AiccData { integer }),
            Value::Float(number) => (AiccType::Float, AiccData { number }),
            Value::Vec2(Vec2 { x, y }) => (AiccType::Vec2, AiccData { vec2: AiccVec2 { x, y } }),
            Value::Vec3(Vec3 { x, y, z }) => (AiccType::Vec3, AiccData { vec3: AiccVec3 { x, y, z } }),
            Value::Handle(handle) => (AiccType::Handle, AiccData { handle: handle.id().unwrap_or(AICC_NONE) }),
            Value::Variant(text) | Value::Text(text) => (AiccType::Text, AiccData { text: AiccText::borrowing(text) }),
            _ => return AiccValue::NOTHING,
        };
        AiccValue::new(ty, data)
    }

    /// A text is taken for the name of a variant. The caller vouches that the member for its type is filled in.
    #[inline(always)]
    pub(crate) unsafe fn to_value<'a>(self) -> Option<Value<'a>> {
        let AiccValue { data, .. } = self;
        Some(unsafe {
            match () {
                _ if self.is(AiccType::Bool) => Value::Bool(data.boolean != 0),
                _ if self.is(AiccType::Int) => Value::Int(data.integer),
                _ if self.is(AiccType::Float) => Value::Float(data.number),
                _ if self.is(AiccType::Vec2) => Value::Vec2([data.vec2.x, data.vec2.y].into()),
                _ if self.is(AiccType::Vec3) => Value::Vec3([data.vec3.x, data.vec3.y, data.vec3.z].into()),
                _ if self.is(AiccType::Handle) => Value::Handle(Handle::new(data.handle)),
                _ if self.is(AiccType::Text) => {
                    let bytes = pointers::slice(data.text.bytes.cast::<u8>(), data.text.length, "text").ok()?;
                    Value::Variant(str::from_utf8(bytes).ok()?)
                }
                _ => return None,
            }
        })
    }

    /// The value that `raw` stands for in a field. A variant is its position, and a text is not a field's to read.
    #[inline]
    pub(crate) fn decode(field: &Field, raw: Raw) -> AiccValue {
        AiccValue::from_value(match field.ty {
            AiccType::Bool => Value::Bool(Data::from_raw(raw)),
            AiccType::Int => Value::Int(Data::from_raw(raw)),
            AiccType::Float => Value::Float(Data::from_raw(raw)),
            AiccType::Vec2 => Value::Vec2(Data::from_raw(raw)),
            AiccType::Vec3 => Value::Vec3(Data::from_raw(raw)),
            AiccType::Handle => Value::Handle(Data::from_raw(raw)),
            AiccType::Variant => return AiccValue::new(AiccType::Variant, AiccData { index: raw.0[0] }),
            AiccType::Nothing | AiccType::Text | AiccType::Event => return AiccValue::NOTHING,
        })
    }

    /// The bits of this value for a field, if it fits that.
    #[inline(always)]
    pub(crate) unsafe fn encode<'a>(&self, schema: impl FnOnce() -> Interface<'a>, field: &Field) -> Result<Raw> {
        let data = &self.data;
        Ok(unsafe {
            match field.ty {
                _ if !self.is(field.ty) => return self.convert(schema(), field),
                AiccType::Bool => (data.boolean != 0).to_raw(),
                AiccType::Int => data.integer.to_raw(),
                AiccType::Float => data.number.to_raw(),
                AiccType::Vec2 => data.vec2.to_raw(),
                AiccType::Vec3 => data.vec3.to_raw(),
                AiccType::Handle => Handle::new(data.handle).to_raw(),
                AiccType::Variant if data.index < field.variants => Raw::word(data.index),
                _ => return self.convert(schema(), field),
            }
        })
    }

    /// An `Int` may be given for a `Float`, and a variant as the text of its name.
    #[cold]
    unsafe fn convert(&self, schema: Interface<'_>, field: &Field) -> Result<Raw> {
        let item = schema
            .item(field.entry as usize)
            .ok_or_else(|| AiccResult::Unknown.because("the schema has no such entry"))?;
        item.ty().and_then(|ty| schema.encode(ty, unsafe { self.to_value() }?)).ok_or_else(|| {
            let expected = match item.ty() {
                Some(Type::Enum(name)) => format!("a variant of {name}"),
                _ => format!("a value of type {}", item.entry.ty.kind.name()),
            };
            AiccResult::WrongValue.because(format!("the {} `{}` needs {expected}", item.kind().noun(), item.name()))
        })
    }
}
