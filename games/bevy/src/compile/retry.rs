//! Loads a refused source again when another file may have mended it.
//!
//! Bevy notes the dependencies only of a load that succeeded, and only those that exist. By itself it would miss the fix
//! to a subtree that was broken at the start, and the arrival of one that was missing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy_app::{App, Last};
use bevy_asset::{AssetPath, AssetServer, AssetServerMode};
use bevy_ecs::prelude::*;
use bevy_tasks::IoTaskPool;
use bevy_time::common_conditions::on_real_timer;

use super::{Files, in_source_of};

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The sources whose last load failed, each with the files as that load found them.
#[derive(Resource, Clone, Default)]
pub(super) struct Failures(Arc<Mutex<HashMap<AssetPath<'static>, Files>>>);

impl Failures {
    /// The one that all of an app's schemas share.
    pub fn of(app: &mut App) -> Failures {
        if !app.world().contains_resource::<Failures>() {
            let is_watching = |server: Res<AssetServer>| server.watching_for_changes();
            app.init_resource::<Failures>();
            app.add_systems(Last, look_again.run_if(on_real_timer(LOOK_EVERY)).run_if(is_watching));
        }
        app.world().resource::<Failures>().clone()
    }

    pub fn remember(&self, root: AssetPath<'static>, files: Files) {
        self.lock().insert(root, files);
    }

    pub fn forget(&self, root: &AssetPath<'static>) {
        self.lock().remove(root);
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<AssetPath<'static>, Files>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn look_again(failures: Res<Failures>, server: Res<AssetServer>) {
    let failed = std::mem::take(&mut *failures.lock());
    for (root, files) in failed.into_iter().filter(|(root, _)| server.get_path_id(root).is_some()) {
        let (failures, server) = (failures.clone(), server.clone());
        let look = async move {
            if has_changed(&root, &files, &server).await {
                server.reload(root);
            } else {
                failures.lock().entry(root).or_insert(files);
            }
        };
        IoTaskPool::get().spawn(look).detach();
    }
}

/// Bevy itself sees to changes of the root.
async fn has_changed(root: &AssetPath<'_>, files: &Files, server: &AssetServer) -> bool {
    for (path, before) in files.0.iter().filter(|(path, _)| *path != root.path()) {
        if peek(&in_source_of(root, path), server).await.as_ref() != before.as_ref().ok() {
            return true;
        }
    }
    false
}

async fn peek(path: &AssetPath<'_>, server: &AssetServer) -> Option<Vec<u8>> {
    let source = server.get_source(path.source()).ok().filter(|_| !path.is_unapproved())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader().ok()?,
    };
    let mut bytes = Vec::new();
    reader.read(path.path()).await.ok()?.read_to_end(&mut bytes).await.ok()?;
    Some(bytes)
}
