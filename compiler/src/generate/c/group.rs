//! The functions that make a group and reach its variables.

use super::spelling::{C, doc, fill};
use crate::generate::code::{CodeWriter, emit};
use crate::generate::group::GroupPlan;
use crate::generate::names::{Naming, Role};
use crate::model::{Declaration, Schema, Type};

/// Only a `Timer` depends on the time.
const NO_TIME: &str = "aicc_nanoseconds(0)";

impl C {
    pub(super) fn groups(&self, code: &mut CodeWriter, schema: &Schema) {
        for (number, GroupPlan { group, fingerprint, .. }) in GroupPlan::all(schema).into_iter().enumerate() {
            let (owner, prefix) = (&group.declaration, &self.prefix);
            code.gap();
            doc(code, format!("{}\nMakes a `{}`, for some agents to share.", owner.doc, owner.name).trim());
            emit!(
                code,
                "static inline AiccResult {}(AiccGroup *group) {{
                    return aicc_group_new({prefix}_schema, sizeof {prefix}_schema, {number}, group);
                }}",
                self.name(Role::Group, owner)
            );
            let place = |position, now| format!("group, UINT64_C({fingerprint:#018x}), {position}, {now}");
            for (position, variable) in group.vars.iter().enumerate() {
                let (parameter, now) = if variable.is_timer { ("AiccTime now, ", "now") } else { ("", NO_TIME) };
                let (declaration, place) = (&variable.declaration, place(position, now));
                code.gap();
                doc(code, &declaration.doc);
                self.group_getter(code, owner, declaration, &variable.ty, parameter, &place);
                code.gap();
                doc(code, &declaration.doc);
                let (setter, ty) = (self.name(Role::GroupSetter(owner), declaration), self.ty(&variable.ty));
                emit!(
                    code,
                    "static inline AiccResult {setter}(AiccGroup group, {parameter}{ty} value) {{
                        AiccValue held;
                        {}
                        return aicc_group_set_at({place}, &held);
                    }}",
                    fill(&variable.ty, "held", "value")
                );
            }
            for (token, position) in group.tokens.iter().zip(group.vars.len()..) {
                code.lines("\n/** How many hold this token. A lease that has lapsed counts until an agent next asks for it. */");
                self.group_getter(code, owner, &token.declaration, &Type::Int, "", &place(position, NO_TIME));
            }
        }
    }

    fn group_getter(
        &self,
        code: &mut CodeWriter,
        owner: &Declaration,
        item: &Declaration,
        ty: &Type,
        parameter: &str,
        place: &str,
    ) {
        let (getter, read, ty) = (self.name(Role::GroupGetter(owner), item), self.read(ty, "held"), self.ty(ty));
        emit!(
            code,
            "static inline AiccResult {getter}(AiccGroup group, {parameter}{ty} *value) {{
                AiccValue held;
                AiccResult result = aicc_group_get_at({place}, value ? &held : NULL);
                if (value && result == AICC_RESULT_OK) *value = {read};
                return result;
            }}"
        );
    }

    /// The members of the table of functions.
    pub(super) fn lenders(&self, code: &mut CodeWriter, schema: &Schema) {
        for group in schema.groups.iter().map(|group| &group.declaration) {
            emit!(
                code,
                "\n/** Lends the agent's `{}`. With the null handle, its variables have their defaults and its tokens are granted. */",
                group.name
            );
            emit!(code, "AiccGroup (*{})(void *user);", self.name(Role::Lender, group));
        }
    }

    /// The part of `dispatch` that calls them.
    pub(super) fn lend(&self, code: &mut CodeWriter, schema: &Schema) {
        for (number, group) in schema.groups.iter().enumerate() {
            let lender = self.name(Role::Lender, &group.declaration);
            emit!(
                code,
                "if (call->kind == AICC_CALL_KIND_GROUP && call->index == {number}) {{
                    if (!game->{lender}) return false;
                    call->result.data.handle = (game->{lender})(host->user).id;
                }}
                if (call->kind == AICC_CALL_KIND_HAS_GROUP && call->index == {number}) return game->{lender} != NULL;"
            );
        }
    }
}
