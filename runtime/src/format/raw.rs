//! Values without their types, as registers and memory hold them.

use super::Field;

tags! {
    /// How many bytes a value takes in memory.
    Width {
        Byte,
        Word,
        Pair,
        Triple,
    }
}

impl Width {
    pub const fn bytes(self) -> usize {
        match self {
            Width::Byte => 1,
            Width::Word => 4,
            Width::Pair => 8,
            Width::Triple => 12,
        }
    }
}

/// Any value, in as many words as its type needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Raw(pub [u32; 3]);

impl Raw {
    pub const ZERO: Raw = Raw([0; 3]);

    #[inline(always)]
    pub const fn word(word: u32) -> Raw {
        Raw([word, 0, 0])
    }

    #[inline(always)]
    pub fn load(bytes: &[u8], offset: usize, width: Width) -> Raw {
        let word = |index: usize| u32::read_at(bytes, offset + 4 * index);
        match width {
            Width::Byte => Raw::word(bool::read_at(bytes, offset).into()),
            Width::Word => Raw::word(word(0)),
            Width::Pair => Raw([word(0), word(1), 0]),
            Width::Triple => Raw([word(0), word(1), word(2)]),
        }
    }

    #[inline(always)]
    pub fn store(self, bytes: &mut [u8], offset: usize, width: Width) {
        if width == Width::Byte {
            return (self.0[0] != 0).write_at(bytes, offset);
        }
        for (index, word) in self.0.into_iter().take(width.bytes() / 4).enumerate() {
            word.write_at(bytes, offset + 4 * index);
        }
    }
}

impl Field for Raw {
    const SIZE: usize = 12;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        Raw::load(bytes, 0, Width::Triple)
    }

    fn write(self, bytes: &mut [u8]) {
        self.store(bytes, 0, Width::Triple);
    }
}

/// A Rust type that stands for one of the language's.
pub trait Data: Copy {
    const WIDTH: Width;

    fn from_raw(raw: Raw) -> Self;

    fn to_raw(self) -> Raw;

    #[inline(always)]
    fn load(bytes: &[u8], offset: usize) -> Self {
        Self::from_raw(Raw::load(bytes, offset, Self::WIDTH))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], offset: usize) {
        self.to_raw().store(bytes, offset, Self::WIDTH);
    }
}

macro_rules! data {
    ($($type:ty, $width:ident, |$words:pat_param| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Data for $type {
            const WIDTH: Width = Width::$width;

            #[inline(always)]
            fn from_raw(Raw($words): Raw) -> Self {
                $from
            }

            #[inline(always)]
            fn to_raw(self) -> Raw {
                let $value = self;
                Raw($to)
            }
        }
    )*};
}

data! {
    bool, Byte, |[word, ..]| word != 0, |value| [value.into(), 0, 0];
    i32, Word, |[word, ..]| word as i32, |value| [value as u32, 0, 0];
    f32, Word, |[word, ..]| f32::from_bits(word), |value| [value.to_bits(), 0, 0];
    crate::Vec2, Pair, |[x, y, _]| [x, y].map(f32::from_bits).into(), |v| [v.x, v.y, 0.0].map(f32::to_bits);
    crate::Vec3, Triple, |words| words.map(f32::from_bits).into(), |v| [v.x, v.y, v.z].map(f32::to_bits);
    crate::Handle, Pair,
        |[low, high, _]| crate::Handle(u64::from(high) << 32 | u64::from(low)),
        |handle| [handle.0 as u32, (handle.0 >> 32) as u32, 0];
}
