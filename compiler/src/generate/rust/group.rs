//! The type of each group, and how a host lends one.

use aicc_runtime::glue::GroupItem;

use super::Module;
use super::spelling::{Rust, doc, ty};
use crate::generate::code::{CodeWriter, emit};
use crate::generate::group::GroupPlan;
use crate::generate::names::{Naming, Role};
use crate::model::Group;

impl Module<'_> {
    pub(super) fn groups(&self, code: &mut CodeWriter) {
        for plan in self.groups.iter().filter(|plan| self.owns(&plan.group.declaration)) {
            self.group(code, plan);
        }
    }

    fn group(&self, code: &mut CodeWriter, plan: &GroupPlan<'_>) {
        let (GroupPlan { group, size, items, fingerprint }, name) =
            (plan, Rust.name(Role::Group, &plan.group.declaration));
        let (written, count) = (&group.declaration.name, items.len());
        code.gap();
        doc(code, &group.declaration);
        emit!(code, "///\n/// What the agents of one `{written}` share. A clone is a snapshot.");
        emit!(code, "#[derive(Clone, PartialEq, Eq)]\npub struct {name}([u8; {size}]);");
        let visibility = if self.has_siblings { "pub(crate) " } else { "" };
        emit!(code, "\nimpl {name} {{\n{visibility}const ITEMS: [glue::GroupItem; {count}] = [");
        items.iter().for_each(|(_, item)| code.verbatim(&format!("    {},", item_literal(*item))));
        code.lines("];");
        accessors(code, group);

        let [default, result, as_ref] = [("default", "Default"), ("result", "Result"), ("convert", "AsRef")]
            .map(|(module, item)| self.prelude(module, item));
        emit!(
            code,
            "
            aicc::if_alloc! {{
                /// All of the group at the time `now`, in a form that later versions of the game can restore.
                pub fn save(&self, now: aicc::Time) -> aicc::Save {{
                    glue::save_group(BYTES, {written:?}, &self.0, now)
                }}

                /// Becomes the saved group, under the clock of `now`.
                ///
                /// # Errors
                ///
                /// If the save is damaged, foreign, newer or of another group. The group then stays as it was.
                pub fn restore(&mut self, save: impl {as_ref}<[u8]>, now: aicc::Time) -> {result}<aicc::Reloaded, aicc::LoadError> {{
                    glue::restore_group(BYTES, {written:?}, &mut self.0, save.as_ref(), now)
                }}
            }}
            }}

            impl {default} for {name} {{
                fn default() -> Self {{
                    let mut group = Self([0; {size}]);
                    Self::ITEMS.iter().for_each(|item| item.initialise(&mut group.0));
                    group
                }}
            }}

            impl ::core::fmt::Debug for {name} {{
                fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {{
                    f.debug_struct({name:?}).finish_non_exhaustive()
                }}
            }}

            impl aicc::Group<{fingerprint:#018x}> for {name} {{
                fn bytes(&mut self) -> &mut [u8] {{
                    &mut self.0
                }}
            }}

            /// A [`{name}`] of this schema, or of any other that includes the same declaration.
            pub type {} = dyn aicc::Group<{fingerprint:#018x}>;
            ",
            Rust.name(Role::AnyGroup, &group.declaration),
        );
    }

    /// The methods of `Host`.
    pub(super) fn lenders(&self, code: &mut CodeWriter) {
        let option = self.prelude("option", "Option");
        for declaration in self.groups.iter().map(|plan| &plan.group.declaration).filter(|it| self.owns(it)) {
            let [name, lender, any] =
                [Role::Group, Role::Lender, Role::AnyGroup].map(|role| Rust.name(role, declaration));
            emit!(
                code,
                "
                /// Lends the agent's [`{name}`]. With `None`, its variables have their defaults and its tokens are granted.
                fn {lender}(&mut self) -> {option}<&mut {any}>;"
            );
        }
    }

    /// The method of `Dispatch`.
    pub(super) fn serve_groups(&self, code: &mut CodeWriter, host: &str) {
        if self.groups.is_empty() {
            return;
        }
        emit!(
            code,
            "
            fn group(&self, host: &mut {host}, item: glue::GroupItemId, request: glue::GroupRequest, now: aicc::Time) -> glue::Raw {{
                match usize::from(item.0) {{"
        );
        for GroupPlan { group, items, .. } in &self.groups {
            let (Some((first, _)), Some((last, _))) = (items.first(), items.last()) else { continue };
            let name = Rust.name(Role::Group, &group.declaration);
            let lent = format!("{}(host).map(aicc::Group::bytes)", self.host_method(Role::Lender, &group.declaration));
            emit!(code, "item @ {first}..={last} => {name}::ITEMS[item - {first}].serve({lent}, request, now),");
        }
        code.lines("_ => glue::Raw::ZERO,\n}\n}");
    }
}

fn accessors(code: &mut CodeWriter, group: &Group) {
    let (getter, setter) = (Role::GroupGetter(&group.declaration), Role::GroupSetter(&group.declaration));
    for (position, variable) in group.vars.iter().enumerate() {
        let ([getter, setter], ty) =
            ([getter, setter].map(|it| Rust.name(it, &variable.declaration)), ty(&variable.ty));
        let (parameter, now) = if variable.is_timer { (", now: aicc::Time", "now") } else { ("", "aicc::Time::ZERO") };
        code.gap();
        doc(code, &variable.declaration);
        emit!(code, "pub fn {getter}(&self{parameter}) -> {ty} {{");
        emit!(code, "glue::Data::from_raw(Self::ITEMS[{position}].get(&self.0, {now}))\n}}\n");
        doc(code, &variable.declaration);
        emit!(code, "pub fn {setter}(&mut self, value: {ty}{parameter}) {{");
        emit!(code, "Self::ITEMS[{position}].set(&mut self.0, glue::Data::to_raw(value), {now});\n}}");
    }
    for (token, position) in group.tokens.iter().zip(group.vars.len()..) {
        code.lines("\n/// How many hold this token. A lease that has lapsed counts until an agent next asks for it.");
        emit!(code, "pub fn {}(&self) -> usize {{", Rust.name(getter, &token.declaration));
        emit!(code, "Self::ITEMS[{position}].get(&self.0, aicc::Time::ZERO).0[0] as usize\n}}");
    }
}

fn item_literal(item: GroupItem) -> String {
    match item {
        GroupItem::Variable { offset, width, default } => format!(
            "glue::GroupItem::Variable {{ offset: {offset}, width: glue::Width::{}, default: glue::Raw({:?}) }}",
            width.name(),
            default.0
        ),
        GroupItem::Timer { offset } => format!("glue::GroupItem::Timer {{ offset: {offset} }}"),
        GroupItem::Token { offset, room, salt } => {
            format!("glue::GroupItem::Token {{ offset: {offset}, room: {room}, salt: {salt:#018x} }}")
        }
    }
}
