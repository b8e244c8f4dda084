//! Agents of several schemas, through one that they all include.

use crate::{Agent, Bindings, Included, Includes};

impl<S: Bindings> Agent<S> {
    /// The variables of a schema that its own includes, in that schema's `Blackboard`.
    #[inline]
    pub fn shared<Base: Bindings>(&self) -> Base::Blackboard<Included<&[u8]>>
    where
        S: Includes<Base>,
    {
        Base::blackboard(Included { bytes: &self.memory[self.behaviour.own_bytes()..], offsets: S::OFFSETS })
    }

    /// The variables of a schema that its own includes, open to change.
    #[inline]
    pub fn shared_mut<Base: Bindings>(&mut self) -> Base::Blackboard<Included<&mut [u8]>>
    where
        S: Includes<Base>,
    {
        Base::blackboard(Included { bytes: &mut self.memory[self.behaviour.own_bytes()..], offsets: S::OFFSETS })
    }
}

/// Lets [`agent_enum!`](crate::agent_enum) name the schema of a variant.
pub trait HasSchema {
    /// The `S` of an `Agent<S>`.
    type Schema;
}

impl<S> HasSchema for Agent<S> {
    type Schema = S;
}

/// Declares an enum of agents whose schemas all [include](Includes) one, so that one collection can hold them.
///
/// It has the methods of an [`Agent`], with the included schema's events, phases and variables. Its host implements the
/// `Host` of every variant. For what only one kind has, `match` on it.
///
/// ```
/// # use aicc_rust_game::kinds::{common, orc, wolf};
/// aicc_runtime::agent_enum! {
///     #[derive(Clone, Debug)]
///     pub enum Enemy: common::Schema {
///         Orc(orc::Agent),
///         Wolf(wolf::Agent),
///     }
/// }
///
/// fn heal(enemies: &mut [Enemy]) {
///     enemies.iter_mut().for_each(|enemy| enemy.shared_mut().set_health(100.0));
/// }
/// ```
#[macro_export]
macro_rules! agent_enum {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident: $base:ty {
            $($(#[$kind_attribute:meta])* $kind:ident($agent:ty)),+ $(,)?
        }
    ) => {
        $(#[$attribute])*
        $visibility enum $name {
            $($(#[$kind_attribute])* $kind($agent),)+
        }

        #[allow(dead_code)]
        impl $name {
            /// Keeps an event for its next tick.
            $visibility fn send(&mut self, event: <$base as $crate::Bindings>::Event) {
                match self { $(Self::$kind(agent) => agent.send(event.into()),)+ }
            }

            /// Runs one tick at the time `now`, with the events that were sent to it.
            #[inline]
            $visibility fn tick<H: ?Sized>(&mut self, host: &mut H, now: $crate::Time) -> $crate::Outcome
            where
                $(<$agent as $crate::glue::HasSchema>::Schema: $crate::Dispatch<H>,)+
            {
                match self { $(Self::$kind(agent) => agent.tick(host, now, &[]),)+ }
            }

            /// Runs the hooks that its active states have for a phase, and gives the fault, if there was one.
            $visibility fn phase<H: ?Sized>(
                &mut self,
                host: &mut H,
                now: $crate::Time,
                phase: <$base as $crate::Bindings>::Phase,
            ) -> ::core::option::Option<$crate::Fault>
            where
                $(<$agent as $crate::glue::HasSchema>::Schema: $crate::Dispatch<H>,)+
            {
                match self { $(Self::$kind(agent) => agent.phase(host, now, phase.into()),)+ }
            }

            /// Halts its actions and leaves its states.
            $visibility fn stop<H: ?Sized>(&mut self, host: &mut H, now: $crate::Time)
            where
                $(<$agent as $crate::glue::HasSchema>::Schema: $crate::Dispatch<H>,)+
            {
                match self { $(Self::$kind(agent) => agent.stop(host, now),)+ }
            }

            /// The variables that all kinds have.
            #[inline]
            $visibility fn shared(&self) -> <$base as $crate::Bindings>::Blackboard<$crate::Included<&[u8]>> {
                match self { $(Self::$kind(agent) => agent.shared::<$base>(),)+ }
            }

            /// The variables that all kinds have, open to change.
            #[inline]
            $visibility fn shared_mut(&mut self) -> <$base as $crate::Bindings>::Blackboard<$crate::Included<&mut [u8]>> {
                match self { $(Self::$kind(agent) => agent.shared_mut::<$base>(),)+ }
            }

            /// Sets a variable of the blackboard or of the behaviour's `vars` by name.
            $visibility fn set<'v>(
                &mut self,
                name: &str,
                value: impl Into<$crate::Value<'v>>,
                now: $crate::Time,
            ) -> ::core::result::Result<(), $crate::ValueError> {
                match self { $(Self::$kind(agent) => agent.set(name, value, now),)+ }
            }

            /// Overrides one of the behaviour's `params` for this agent.
            $visibility fn tune<'v>(
                &mut self,
                name: &str,
                value: impl Into<$crate::Value<'v>>,
            ) -> ::core::result::Result<(), $crate::ValueError> {
                match self { $(Self::$kind(agent) => agent.tune(name, value),)+ }
            }

            /// Takes a `tune` back.
            $visibility fn untune(&mut self, name: &str) -> ::core::result::Result<(), $crate::ValueError> {
                match self { $(Self::$kind(agent) => agent.untune(name),)+ }
            }

            /// What it is doing at the time `now`.
            $visibility fn view(&self, now: $crate::Time) -> $crate::View<'_> {
                match self { $(Self::$kind(agent) => agent.view(now),)+ }
            }

            /// All of the agent at the time `now`.
            $visibility fn save(&self, now: $crate::Time) -> $crate::Save {
                match self { $(Self::$kind(agent) => agent.save(now),)+ }
            }

            /// Becomes the saved agent, under its present kind and behaviour.
            $visibility fn restore<H: ?Sized>(
                &mut self,
                save: impl AsRef<[u8]>,
                actions: $crate::Actions,
                host: &mut H,
                now: $crate::Time,
            ) -> ::core::result::Result<$crate::Reloaded, $crate::LoadError>
            where
                $(<$agent as $crate::glue::HasSchema>::Schema: $crate::Dispatch<H>,)+
            {
                match self { $(Self::$kind(agent) => agent.restore(save, actions, host, now),)+ }
            }

            $crate::if_library! {
                /// A new agent of a library's behaviour, of the kind whose schema that names.
                $visibility fn spawn(
                    library: &$crate::Library,
                    name: &str,
                    seed: u64,
                ) -> ::core::result::Result<Self, $crate::library::Error> {
                    Self::spawn_preferring(None, library, name, seed)
                }

                /// Tries the kind of this schema first, and then those of the files that have the name.
                fn spawn_preferring(
                    schema: ::core::option::Option<&str>,
                    library: &$crate::Library,
                    name: &str,
                    seed: u64,
                ) -> ::core::result::Result<Self, $crate::library::Error> {
                    let mut first_error = None;
                    for schema in schema.into_iter().chain(library.schemas_of(name)?) {
                        $(if <<$agent as $crate::glue::HasSchema>::Schema as $crate::Bindings>::NAME == Some(schema) {
                            match library.behaviour(Default::default(), name) {
                                Ok(behaviour) => return Ok(Self::$kind(behaviour.spawn(seed))),
                                Err(error) => _ = first_error.get_or_insert(error),
                            }
                        })+
                    }
                    Err(first_error.unwrap_or_else(|| $crate::library::Error::OtherKind(name.into())))
                }

                /// The saved agent, with the behaviour and the kind that the save names.
                $visibility fn from_save<H: ?Sized>(
                    library: &$crate::Library,
                    save: &$crate::Save,
                    actions: $crate::Actions,
                    host: &mut H,
                    now: $crate::Time,
                ) -> ::core::result::Result<(Self, $crate::Reloaded), $crate::library::Error>
                where
                    $(<$agent as $crate::glue::HasSchema>::Schema: $crate::Dispatch<H>,)+
                {
                    let origin = library.find(save)?;
                    let mut agent = Self::spawn_preferring(origin.schema, library, origin.behaviour, 0)?;
                    let report = agent.restore(save, actions, host, now).map_err($crate::library::Error::Save)?;
                    Ok((agent, report))
                }

                /// Reloads it if its library has a newer version of its behaviour.
                #[inline]
                $visibility fn reload_latest<H: ?Sized>(
                    &mut self,
                    host: &mut H,
                    now: $crate::Time,
                ) -> ::core::option::Option<$crate::Reloaded>
                where
                    $(<$agent as $crate::glue::HasSchema>::Schema: $crate::Dispatch<H>,)+
                {
                    match self { $(Self::$kind(agent) => agent.reload_latest(host, now),)+ }
                }
            }
        }
    };
}

/// Keeps its input only if this crate has the `library` feature, which a macro's expansion cannot see.
#[cfg(feature = "library")]
#[doc(hidden)]
#[macro_export]
macro_rules! if_library {
    ($($item:tt)*) => { $($item)* };
}

/// Keeps its input only if this crate has the `library` feature, which a macro's expansion cannot see.
#[cfg(not(feature = "library"))]
#[doc(hidden)]
#[macro_export]
macro_rules! if_library {
    ($($item:tt)*) => {};
}
