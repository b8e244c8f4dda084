//! Lets a closure's own parameter types say what it is registered with, and fetch its arguments.
//!
//! Each trait asks for two `Fn` bounds. The first lets the compiler infer the parameters from the closure; the second
//! makes sure that it takes them at any lifetime.

use alloc::vec::Vec;

use super::types::{Declaration, Remembered};
use super::{Memory, Typed};
use crate::format::{Data, EntryKind, Raw};
use crate::host::{Arguments, ListBuffer, Turn};
use crate::{Call, List, Status, Text, Type};

/// The type of a closure's parameter. `Way` only keeps the implementations apart.
pub trait Parameter<Way> {
    /// What holds the argument during the call.
    type Slot<'a>;
    /// `Self`, at the lifetime of the call.
    type Argument<'a>;

    fn declare(name: &str) -> Declaration<'_>;
    fn read<'a>(arguments: &Arguments<'a>, index: usize) -> Self::Slot<'a>;
    fn lend<'s>(slot: &'s mut Self::Slot<'_>) -> Self::Argument<'s>;
    fn write(_slot: Self::Slot<'_>, _arguments: &mut Arguments<'_>, _index: usize) {}
}

pub struct ByValue;
pub struct ByReference;

impl<T: Typed> Parameter<ByValue> for T {
    type Slot<'a> = T;
    type Argument<'a> = T;

    fn declare(name: &str) -> Declaration<'_> {
        Declaration::of::<T>(EntryKind::Parameter, name)
    }

    fn read(arguments: &Arguments<'_>, index: usize) -> T {
        arguments.get(index)
    }

    fn lend(slot: &mut T) -> T {
        *slot
    }
}

impl<T: Typed> Parameter<ByReference> for &mut T {
    type Slot<'a> = T;
    type Argument<'a> = &'a mut T;

    fn declare(name: &str) -> Declaration<'_> {
        Declaration::of::<T>(EntryKind::OutParameter, name)
    }

    fn read(arguments: &Arguments<'_>, index: usize) -> T {
        arguments.get(index)
    }

    fn lend(slot: &mut T) -> &mut T {
        slot
    }

    fn write(slot: T, arguments: &mut Arguments<'_>, index: usize) {
        arguments.set(index, slot);
    }
}

impl Parameter<ByReference> for Text<'_> {
    type Slot<'a> = Text<'a>;
    type Argument<'a> = Text<'a>;

    fn declare(name: &str) -> Declaration<'_> {
        Declaration { ty: Some(Type::Text), ..Declaration::plain(EntryKind::Parameter, name) }
    }

    fn read<'a>(arguments: &Arguments<'a>, index: usize) -> Text<'a> {
        arguments.text(index)
    }

    fn lend<'s>(slot: &'s mut Text<'_>) -> Text<'s> {
        *slot
    }
}

/// A closure's parameters after the host and the call, each with its `Way`.
pub trait Parameters {
    type Names<'a>;

    fn declare(names: Self::Names<'_>) -> Vec<Declaration<'_>>;
}

/// A closure that can be a condition or a query.
#[diagnostic::on_unimplemented(note = "write each parameter's type out, as in `|host: &Game, range: f32| ..`")]
pub trait Asks<H: ?Sized, P>: Send + Sync + 'static {
    /// What it returns.
    type Answer: Typed;

    #[doc(hidden)]
    fn run(&self, host: &H, arguments: Arguments<'_>) -> Raw;
}

/// A closure that can be a query which returns a list of `T`.
#[diagnostic::on_unimplemented(
    note = "write each parameter's type out, as in `|host: &Game, items: &mut List<Handle>, radius: f32| ..`"
)]
pub trait Lists<H: ?Sized, T, P>: Send + Sync + 'static {
    #[doc(hidden)]
    fn run(&self, host: &H, arguments: Arguments<'_>, items: &mut ListBuffer);
}

/// A closure that can be an instant action.
#[diagnostic::on_unimplemented(note = "write each parameter's type out, as in `|host: &mut Game, clip: Text| ..`")]
pub trait Does<H: ?Sized, P>: Send + Sync + 'static {
    #[doc(hidden)]
    fn run(&self, host: &mut H, arguments: Arguments<'_>);
}

/// A closure that can be a lasting action with the memory `M`.
#[diagnostic::on_unimplemented(
    note = "write each parameter's type out, as in `|host: &mut Game, call: Call, speed: f32| ..`"
)]
pub trait Acts<H: ?Sized, M, P>: Send + Sync + 'static {
    #[doc(hidden)]
    fn run(&self, host: &mut H, turn: Turn<'_>, arguments: Arguments<'_>) -> Status;
}

/// Evaluates `$call` between reading the arguments into their slots and writing the `Out` ones back.
macro_rules! with_slots {
    ($arguments:ident, $($P:ident $slot:ident $index:tt)* => $call:expr) => {{
        $(let mut $slot = $P::read(&$arguments, $index);)*
        let result = $call;
        $($P::write($slot, &mut $arguments, $index);)*
        result
    }};
}

macro_rules! closures {
    ($($count:literal: $($P:ident $Way:ident $slot:ident $index:tt),*;)*) => {$(
        #[allow(unused)]
        impl<$($P: Parameter<$Way>, $Way),*> Parameters for ($(($P, $Way),)*) {
            type Names<'a> = [&'a str; $count];

            fn declare(names: Self::Names<'_>) -> Vec<Declaration<'_>> {
                [$($P::declare(names[$index])),*].into()
            }
        }

        #[allow(unused)]
        impl<H: ?Sized, F, R: Typed, $($P: Parameter<$Way>, $Way),*> Asks<H, ($(($P, $Way),)*)> for F
        where
            F: Fn(&H, $($P),*) -> R + Send + Sync + 'static,
            for<'f> &'f F: Fn(&H, $($P::Argument<'_>),*) -> R,
        {
            type Answer = R;

            fn run(&self, host: &H, mut arguments: Arguments<'_>) -> Raw {
                with_slots!(arguments, $($P $slot $index)* => Data::to_raw((&self)(host, $($P::lend(&mut $slot)),*)))
            }
        }

        #[allow(unused)]
        impl<H: ?Sized, T: Typed, F, $($P: Parameter<$Way>, $Way),*> Lists<H, T, ($(($P, $Way),)*)> for F
        where
            F: Fn(&H, &mut List<'_, T>, $($P),*) + Send + Sync + 'static,
            for<'f> &'f F: Fn(&H, &mut List<'_, T>, $($P::Argument<'_>),*),
        {
            fn run(&self, host: &H, mut arguments: Arguments<'_>, items: &mut ListBuffer) {
                with_slots!(arguments, $($P $slot $index)* => (&self)(host, &mut items.typed(), $($P::lend(&mut $slot)),*))
            }
        }

        #[allow(unused)]
        impl<H: ?Sized, F, $($P: Parameter<$Way>, $Way),*> Does<H, ($(($P, $Way),)*)> for F
        where
            F: Fn(&mut H, $($P),*) + Send + Sync + 'static,
            for<'f> &'f F: Fn(&mut H, $($P::Argument<'_>),*),
        {
            fn run(&self, host: &mut H, mut arguments: Arguments<'_>) {
                with_slots!(arguments, $($P $slot $index)* => (&self)(host, $($P::lend(&mut $slot)),*))
            }
        }

        #[allow(unused)]
        impl<H: ?Sized, M: Memory, F, $($P: Parameter<$Way>, $Way),*> Acts<H, M, ($(($P, $Way),)*)> for F
        where
            F: Fn(&mut H, Call<'_, M>, $($P),*) -> Status + Send + Sync + 'static,
            for<'f> &'f F: Fn(&mut H, Call<'_, M>, $($P::Argument<'_>),*) -> Status,
        {
            fn run(&self, host: &mut H, turn: Turn<'_>, mut arguments: Arguments<'_>) -> Status {
                turn.take(|Call { starting, now, memory: Remembered(memory) }| {
                    let call = Call { starting, now, memory };
                    with_slots!(arguments, $($P $slot $index)* => (&self)(host, call, $($P::lend(&mut $slot)),*))
                })
            }
        }
    )*};
}

closures! {
    0: ;
    1: P0 W0 a 0;
    2: P0 W0 a 0, P1 W1 b 1;
    3: P0 W0 a 0, P1 W1 b 1, P2 W2 c 2;
    4: P0 W0 a 0, P1 W1 b 1, P2 W2 c 2, P3 W3 d 3;
    5: P0 W0 a 0, P1 W1 b 1, P2 W2 c 2, P3 W3 d 3, P4 W4 e 4;
    6: P0 W0 a 0, P1 W1 b 1, P2 W2 c 2, P3 W3 d 3, P4 W4 e 4, P5 W5 f 5;
    7: P0 W0 a 0, P1 W1 b 1, P2 W2 c 2, P3 W3 d 3, P4 W4 e 4, P5 W5 f 5, P6 W6 g 6;
    8: P0 W0 a 0, P1 W1 b 1, P2 W2 c 2, P3 W3 d 3, P4 W4 e 4, P5 W5 f 5, P6 W6 g 6, P7 W7 h 7;
}
