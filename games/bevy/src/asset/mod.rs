//! A behaviour as an asset, and its loader.

mod untyped;

use std::marker::PhantomData;

use aicc_runtime as aicc;
use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, LoadContext, UntypedAssetId, VisitAssetDependencies};
use bevy_ecs::error::BevyError;

use self::untyped::Schemas;
use crate::Character;
#[cfg(feature = "compile")]
use crate::compile::Workshop;

const EXTENSION: &str = "aib";

/// A tree or a graph, linked to the schema `C`. One that the game has loaded itself becomes an asset with `into`.
#[derive(Debug)]
pub struct Behaviour<C: Character>(pub(crate) aicc::Behaviour<C>);

impl<C: Character> From<aicc::Behaviour<C>> for Behaviour<C> {
    fn from(behaviour: aicc::Behaviour<C>) -> Self {
        Behaviour(behaviour)
    }
}

impl<C: Character> Asset for Behaviour<C> {}

impl<C: Character> VisitAssetDependencies for Behaviour<C> {
    fn visit_dependencies(&self, _: &mut impl FnMut(UntypedAssetId)) {}
}

/// Has an app load the behaviours of one schema.
pub(crate) fn register<C: Character>(app: &mut App) {
    let extensions: &[_] = if Schemas::add::<C>(app) { &[EXTENSION] } else { &[] };
    let loader = Loader::<C> { workshop: Workshop::new(app), extensions, schema: PhantomData };
    app.init_asset::<Behaviour<C>>().register_asset_loader(loader);
}

/// The only loader of its asset type, so Bevy picks it for `.ron` too, without its claiming every RON file of the game.
struct Loader<C> {
    workshop: Workshop,
    /// Only the first schema's has any, since Bevy gives an extension to the last loader that claims it.
    extensions: &'static [&'static str],
    schema: PhantomData<C>,
}

impl<C: Character> AssetLoader for Loader<C> {
    type Asset = Behaviour<C>;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Behaviour<C>, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let link = |blob: &[u8]| Ok(Behaviour(aicc::Behaviour::load(C::default(), blob)?));
        if context.path().path().extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron")) {
            self.workshop.compile(bytes, context, link).await
        } else {
            link(&bytes)
        }
    }

    fn extensions(&self) -> &[&str] {
        self.extensions
    }
}

/// Takes the compiler's place in a shipped game.
#[cfg(not(feature = "compile"))]
struct Workshop;

#[cfg(not(feature = "compile"))]
impl Workshop {
    fn new(_: &mut App) -> Self {
        Workshop
    }

    async fn compile<A>(
        &self,
        _: Vec<u8>,
        _: &mut LoadContext<'_>,
        _: impl FnOnce(&[u8]) -> Result<A, BevyError>,
    ) -> Result<A, BevyError> {
        Err("this is a source file: load the `.aib` that `aicc build` makes of it, or turn on aicc-bevy's feature \
             `compile`"
            .into())
    }
}

type_path_from_name!(Behaviour, Loader);
