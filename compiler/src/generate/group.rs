//! A schema's groups, as the runtime lays them out.

use aicc_runtime::dynamic::{self, GroupLayout};
use aicc_runtime::glue::GroupItem;

use crate::model::{Group, Schema};

pub(super) struct GroupPlan<'a> {
    pub group: &'a Group,
    pub size: usize,
    /// The same in every schema that has this declaration.
    pub fingerprint: u64,
    /// The number and the place of each variable, and then of each token.
    pub items: Vec<(usize, GroupItem)>,
}

impl<'a> GroupPlan<'a> {
    pub fn all(schema: &'a Schema) -> Vec<GroupPlan<'a>> {
        let Ok(lowered) = dynamic::Schema::new(crate::lower::schema_of_groups(schema)) else { return Vec::new() };
        let layouts = GroupLayout::all(lowered.interface());
        let plan = |group: &'a Group| {
            let layout = layouts.get(&*group.declaration.name)?;
            let items = layout.items.iter().map(|(entry, item)| (entry.link(), *item)).collect();
            Some(GroupPlan { group, size: layout.size, fingerprint: layout.fingerprint(lowered.interface()), items })
        };
        schema.groups.iter().filter_map(|group| plan(group)).collect()
    }
}
