//! Finds a blob's schema when Bevy does not know which type is wanted: in `load_folder`, and in asset processing.
//!
//! Bevy then picks a loader by the extension alone, and each loader makes one type of asset. That is right for one
//! schema. From the second on, `.aib` belongs to the loader and the processor here, which look into the blob.

use std::any::TypeId;
use std::cell::Cell;
use std::sync::{Arc, PoisonError, RwLock};

use aicc_runtime::{self as aicc, LoadError, Origin};
use bevy_app::App;
use bevy_asset::io::{Reader, Writer};
use bevy_asset::processor::{Process, ProcessContext, ProcessError};
use bevy_asset::{Asset, AssetApp, AssetLoader, AsyncWriteExt, LoadContext, UntypedHandle};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;

use super::{Behaviour, EXTENSION, Loader};
use crate::Character;

#[derive(Clone, Copy)]
struct Schema {
    name: Option<&'static str>,
    link: fn(&[u8]) -> Result<(), LoadError>,
    asset: TypeId,
    loader: &'static str,
}

/// The schemas of an app, in the order of their plugins.
#[derive(Resource, Clone, Default)]
pub(super) struct Schemas(Arc<RwLock<Vec<Schema>>>);

impl Schemas {
    /// Adds a schema, and says whether it is the app's first.
    pub fn add<C: Character>(app: &mut App) -> bool {
        let schemas = app.world_mut().get_resource_or_init::<Schemas>().clone();
        let mut list = schemas.0.write().unwrap_or_else(PoisonError::into_inner);
        list.push(Schema {
            name: C::NAME,
            link: |blob| aicc::Behaviour::load(C::default(), blob).map(drop),
            asset: TypeId::of::<Behaviour<C>>(),
            loader: Loader::<C>::type_path(),
        });
        if list.len() == 2 {
            app.init_asset::<AnyBehaviour>()
                .register_asset_loader(UntypedLoader(schemas.clone()))
                .register_asset_processor(Processor(schemas.clone()))
                .set_default_asset_processor::<Processor>(EXTENSION);
        }
        list.len() == 1
    }

    /// The schema that a blob names, or else all that it links to, as when it is for one that they include.
    /// There is at least one.
    fn of(&self, blob: &[u8]) -> Result<Vec<Schema>, BevyError> {
        let name = Origin::read(blob)?.and_then(|origin| origin.schema);
        let mut schemas = self.0.read().unwrap_or_else(PoisonError::into_inner).clone();
        let is_named = |schema: &Schema| name.is_some() && schema.name == name;
        let named = schemas.iter().copied().find(is_named);
        schemas.retain(|schema| (named.is_none() || is_named(schema)) && (schema.link)(blob).is_ok());
        match (named, name) {
            _ if !schemas.is_empty() => Ok(schemas),
            // Its own loader will say what is wrong.
            (Some(schema), _) => Ok(vec![schema]),
            (None, Some(name)) => Err(format!("the app has no `AgentPlugin` for its schema `{name}`").into()),
            (None, None) => Err("the app has no `AgentPlugin` whose schema it fits".into()),
        }
    }
}

/// What an untyped load gives. It keeps the file loaded under its real types.
#[derive(Asset, TypePath)]
struct AnyBehaviour {
    #[dependency]
    typed: Vec<UntypedHandle>,
}

#[derive(TypePath)]
struct UntypedLoader(Schemas);

impl AssetLoader for UntypedLoader {
    type Asset = AnyBehaviour;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<AnyBehaviour> {
        let mut blob = Vec::new();
        reader.read_to_end(&mut blob).await?;
        let path = context.path().clone();
        let load = |schema: &Schema| context.load_builder().load_erased(schema.asset, &path);
        Ok(AnyBehaviour { typed: self.0.of(&blob)?.iter().map(load).collect() })
    }

    fn extensions(&self) -> &[&str] {
        &[EXTENSION]
    }
}

/// Copies a blob, and has its `.meta` file name the loader of its schema.
#[derive(TypePath)]
struct Processor(Schemas);

impl Process for Processor {
    type Settings = ();
    type OutputLoader = ChosenLoader;

    async fn process(&self, context: &mut ProcessContext<'_>, _: &(), writer: &mut Writer) -> Result<(), ProcessError> {
        let copy = async {
            let mut blob = Vec::new();
            context.asset_reader().read_to_end(&mut blob).await?;
            let loader = self.0.of(&blob)?[0].loader;
            writer.write_all(&blob).await?;
            Ok(loader)
        };
        CHOSEN.set(copy.await.map_err(ProcessError::AssetSaveError)?);
        Ok(())
    }
}

thread_local! {
    static CHOSEN: Cell<&'static str> = const { Cell::new("aicc_bevy::ChosenLoader") };
}

/// Goes by the name of the loader that the [`Processor`] last chose on this thread.
///
/// Bevy lets a processor have only one `OutputLoader`. But all that it does with that is to ask for its name, as soon as
/// `process` returns and with no `await` in between.
enum ChosenLoader {}

impl TypePath for ChosenLoader {
    fn type_path() -> &'static str {
        CHOSEN.get()
    }

    fn short_type_path() -> &'static str {
        CHOSEN.get()
    }
}

impl AssetLoader for ChosenLoader {
    type Asset = ();
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result {
        match *self {}
    }
}
