//! Where to tell of a variable or a variant that is lost, and which new one it may have become.

use aicc_runtime::Type as OldType;
use aicc_runtime::format::{EntryKind, TypeKind};

use super::{ACCEPT, Advisor, head};
use crate::base::Speller;
use crate::model::{Enum, Site, Type, Variable};

impl<'a> Advisor<'a> {
    /// The `vars` of the behaviour and of its subtrees.
    fn own_variables(&self) -> impl Iterator<Item = &'a Variable> + use<'a> {
        let expansion = self.expansion;
        expansion.scope_ids().flat_map(move |scope| &expansion[scope].behaviour.vars).map(AsRef::as_ref)
    }

    fn blackboard(&self) -> impl Iterator<Item = &'a Variable> + use<'a> {
        self.behaviour().schema.blackboard.iter().map(AsRef::as_ref)
    }

    pub(super) fn variable(&self, name: &str) -> Option<&'a Variable> {
        let of_groups = self.behaviour().schema.groups.iter().flat_map(|group| &group.vars).map(AsRef::as_ref);
        self.own_variables().chain(self.blackboard()).chain(of_groups).find(|it| it.declaration.name == name)
    }

    fn enumeration(&self, name: &str) -> Option<&'a Enum> {
        self.behaviour().schema.enums.iter().find(|it| it.declaration.name == name).map(AsRef::as_ref)
    }

    pub(super) fn variable_lost(&mut self, name: &str, ty: OldType<'_>, is_on_blackboard: bool) -> (Site, String) {
        if let Some(Variable { declaration, ty: new, .. }) = self.variable(name) {
            let help = match (ty, new) {
                (OldType::Enum(old), Type::Enum(new)) if self.enumeration(old).is_none() => {
                    return self.rename(&new.declaration.site, old, &new.declaration.name);
                }
                _ if ty == new.runtime() && is_on_blackboard => "it has become or ceased to be a `Timer`".into(),
                _ if ty == new.runtime() => {
                    "a `Use` or a `use` that had its own is gone, or it has become or ceased to be a `Timer`".into()
                }
                (OldType::Enum(old), _) => format!("keep its type `{old}`, whose values do not convert to this one"),
                _ => format!("keep its type `{}`, whose values do not convert to this one", TypeKind::of(ty).name()),
            };
            return (declaration.site.clone(), format!("{help}; {ACCEPT}"));
        }
        if let Some(Variable { declaration, .. }) = self.likeliest_variable(name, ty, is_on_blackboard) {
            self.offered_variables.insert(&declaration.name);
            return self.rename(&declaration.site, name, &declaration.name);
        }
        let behaviour = self.behaviour();
        let (file, field) =
            if is_on_blackboard { (behaviour.schema.site.clone(), "blackboard") } else { (head(behaviour), "vars") };
        self.gone_from_field(file, field, name)
    }

    fn gone_from_field(&mut self, file: Site, field: &str, name: &str) -> (Site, String) {
        let help = format!("it is gone from here; if `{name}` has a new name, say so in `renamed`; {ACCEPT}");
        (self.files.field(&file, field).unwrap_or(file), help)
    }

    /// A variable of the same type that the behaviour has begun to use: one of a like name, or else the first that is
    /// declared where the old one was.
    fn likeliest_variable(&self, name: &str, ty: OldType<'_>, is_on_blackboard: bool) -> Option<&'a Variable> {
        let is_used = |it: &&Variable| self.new.interface().find(EntryKind::Variable, &it.declaration.name).is_some();
        let is_number = |ty: OldType<'_>| matches!(ty, OldType::Int | OldType::Float);
        let fits = |it: &&Variable| {
            let converts = it.ty.runtime() == ty || is_number(ty) && is_number(it.ty.runtime());
            converts && !self.offered_variables.contains(it.declaration.name.as_str())
        };
        let own: Vec<_> = self.own_variables().filter(fits).collect();
        let shared: Vec<_> = self.blackboard().filter(fits).filter(is_used).collect();
        let names = own.iter().chain(&shared).map(|it| it.declaration.name.as_str());
        let alike = Speller::default().nearest(name, names).and_then(|name| self.variable(name));
        alike.or(if is_on_blackboard { shared } else { own }.into_iter().min_by_key(|it| it.ty.runtime() != ty))
    }

    /// Each name is that of a group, or of a variable with its group.
    pub(super) fn gone_from_groups(&mut self, name: &str, successor: Option<&str>) -> (Site, String) {
        let schema = &self.behaviour().schema;
        let groups = schema.groups.iter();
        let mut declared = groups.flat_map(|it| it.vars.iter().map(|it| &it.declaration).chain([&it.declaration]));
        if let Some(new) = declared.find(|it| Some(it.name.as_str()) == successor) {
            return self.rename(&new.site, name, &new.name);
        }
        self.gone_from_field(schema.site.clone(), "groups", name)
    }

    pub(super) fn param_lost(&mut self, name: &str) -> (Site, String) {
        let behaviour = self.behaviour();
        let mut declared = behaviour.parameters.iter().map(|parameter| &parameter.declaration);
        if let Some(same) = declared.clone().find(|it| it.name == name) {
            return (same.site.clone(), format!("keep its type, since not every value converts to this one; {ACCEPT}"));
        }
        if let Some(new) = declared.find(|it| !self.offered_variables.contains(it.name.as_str())) {
            self.offered_variables.insert(&new.name);
            return self.rename(&new.site, name, &new.name);
        }
        let help = format!("it is gone from `params`, which matters if the game tunes it; {ACCEPT}");
        (self.files.field(&head(behaviour), "params").unwrap_or(head(behaviour)), help)
    }

    pub(super) fn variant_gone(&mut self, of: &str, variant: &str, successor: Option<&str>) -> Option<(Site, String)> {
        let Enum { declaration, variants } = self.enumeration(of)?;
        Some(match variants.iter().find(|it| Some(it.name.as_str()) == successor) {
            Some(new) => self.rename(&new.site, &format!("{of}.{variant}"), &new.name),
            None => {
                let help = format!("bring it back, or say in `renamed` which variant `{variant}` becomes; {ACCEPT}");
                (declaration.site.clone(), help)
            }
        })
    }
}
