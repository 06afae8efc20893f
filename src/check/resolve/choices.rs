//! The names of options. One can be written bare wherever its choice's name can.

use smallvec::SmallVec;

use super::Resolver;
use crate::check::tree::ThingId;
use crate::syntax::ast::Name;
use crate::syntax::unqualified;

impl Resolver<'_> {
    /// The choices that a name could be an option of. Those of its own file hide the rest.
    pub fn choices_with(&self, option: &Name) -> SmallVec<[ThingId; 1]> {
        let (qualifier, bare) = unqualified(&option.text);
        let here = self.modules.at(option.span);
        let home = |id: ThingId| self.modules.at(self.symbols.thing(id).name.span);
        let is_visible = |id: &ThingId| {
            let name = &self.symbols.thing(*id).name.text;
            match qualifier {
                Some(module) => {
                    let mut named = self.modules.called(option.span, module);
                    named.any(|it| it == home(*id)) && self.modules.offers(home(*id), name)
                }
                None => {
                    let (text, span) = (name.clone(), option.span);
                    self.thing_named(&Name { text, span }) == Some(*id)
                }
            }
        };
        let owners = self.option_owners.get(bare).into_iter().flatten().copied();
        let mut choices: SmallVec<_> = owners.filter(is_visible).collect();
        choices.dedup();
        if choices.iter().any(|&id| home(id) == here) {
            choices.retain(|id| home(*id) == here);
        }
        choices
    }

    /// Every option that is defined, for suggestions.
    pub(super) fn option_names(&self) -> impl Iterator<Item = &str> {
        self.option_owners.keys().map(|name| &**name)
    }
}
