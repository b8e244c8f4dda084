//! The values that pass between a behaviour and its game.

use core::fmt;

use crate::format::{Name, Strings};

/// A vector in the plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

/// A vector in space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

impl From<[f32; 2]> for Vec2 {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f32; 2] {
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}

impl From<[f32; 3]> for Vec3 {
    fn from([x, y, z]: [f32; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec3> for [f32; 3] {
    fn from(vector: Vec3) -> Self {
        [vector.x, vector.y, vector.z]
    }
}

/// The game's id for something, or `none`. Behaviours only pass it on and compare it.
///
/// ```
/// use aicc_runtime::Handle;
///
/// assert_eq!(Handle::new(0).id(), Some(0));
/// assert_eq!(Handle::NONE.id(), None);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Handle(pub(crate) u64);

impl Handle {
    /// No thing.
    pub const NONE: Handle = Handle(0);

    /// Every id is a handle but `u64::MAX`, which is [`Handle::NONE`].
    pub const fn new(id: u64) -> Handle {
        // Stored plus one, so that zeroed memory holds `none` and 0 is still an id.
        Handle(id.wrapping_add(1))
    }

    /// The id, unless this is `none`.
    pub const fn id(self) -> Option<u64> {
        self.0.checked_sub(1)
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&Value::Handle(*self), f)
    }
}

/// Text from a behaviour, such as a clip's name.
///
/// ```
/// use aicc_runtime::Text;
///
/// fn is_a_run(clip: Text) -> bool {
///     const RUN: u64 = Text::id_of("Player_Run");
///     clip.id() == RUN
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub(crate) id: u64,
    pub(crate) name: Name,
    pub(crate) strings: Strings<'a>,
}

impl<'a> Text<'a> {
    /// The [`id`](Text::id) that `text` has in every behaviour: its 64-bit FNV-1a hash.
    pub const fn id_of(text: &str) -> u64 {
        crate::format::hash(text.as_bytes())
    }

    /// A number to look the text up by, without reading it.
    pub fn id(self) -> u64 {
        self.id
    }

    /// The text itself.
    pub fn as_str(self) -> &'a str {
        self.strings.get(self.name)
    }
}

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// A value of any type, for tools and for games that go by names. It displays as it does in a trace.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Value<'a> {
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec2(Vec2),
    Vec3(Vec3),
    Handle(Handle),
    /// A variant of an enum, by its name.
    Variant(&'a str),
    Text(&'a str),
}

macro_rules! value_from {
    ($($variant:ident($type:ty)),*) => {$(
        impl From<$type> for Value<'_> {
            fn from(value: $type) -> Self {
                Value::$variant(value)
            }
        }
    )*};
}

value_from!(Bool(bool), Int(i32), Float(f32), Vec2(Vec2), Vec3(Vec3), Handle(Handle));

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let float = Value::Float;
        match *self {
            Value::Bool(value) => write!(f, "{value}"),
            Value::Int(value) => write!(f, "{value}"),
            Value::Float(value) if value % 1.0 == 0.0 => write!(f, "{value}.0"),
            Value::Float(value) => write!(f, "{value}"),
            Value::Vec2(Vec2 { x, y }) => write!(f, "vec2({}, {})", float(x), float(y)),
            Value::Vec3(Vec3 { x, y, z }) => write!(f, "vec3({}, {}, {})", float(x), float(y), float(z)),
            Value::Handle(handle) => match handle.id() {
                Some(id) => write!(f, "{id}"),
                None => f.write_str("none"),
            },
            Value::Variant(name) => f.write_str(name),
            Value::Text(text) => write!(f, "{text:?}"),
        }
    }
}

/// The type of a variable, a parameter or a query's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Type<'a> {
    Bool,
    Int,
    Float,
    Vec2,
    Vec3,
    Handle,
    /// The enum of this name.
    Enum(&'a str),
    /// For parameters only.
    Text,
}
