//! Which of the framework's flags a program and each of its commands have.

use super::Program;
use crate::args::flags::{AgentFlag, CommandScope, ProgramScope};
use crate::args::tree;
use crate::call::Danger;
use crate::command::RouteFacts;
use clap::{Command, Id};

impl AgentFlag {
    /// Whether `program` has this flag at all.
    pub(crate) fn is_known_to(self, program: &Program) -> bool {
        match self.spec().programs {
            ProgramScope::All => true,
            ProgramScope::Derived => !program.is_adopted(),
            ProgramScope::WithSchema => program.describer.is_some(),
            ProgramScope::AdoptedIfEnabled => {
                program.adopted().is_some_and(|tool| tool.enabled_flags.contains(&self))
            }
        }
    }

    /// Whether the command that `facts` describe accepts this flag, provided that `program` has it.
    pub(in crate::args) fn is_accepted(self, program: &Program, facts: &RouteFacts) -> bool {
        match self.spec().commands {
            CommandScope::All => true,
            CommandScope::WithDirectory => program.takes_cwd(facts),
            CommandScope::WithPreview => facts.has_preview(),
            CommandScope::Destructive => facts.can_be_destructive(),
            CommandScope::Lists | CommandScope::SafeLists => facts.is_list(),
        }
    }

    /// Whether the command's help and schema list this flag. They leave out a flag that the command
    /// accepts only to explain why it has no effect.
    pub(crate) fn is_offered(self, program: &Program, facts: &RouteFacts) -> bool {
        let has_effect = match self.spec().commands {
            CommandScope::SafeLists => facts.danger() == Danger::Safe,
            CommandScope::Destructive => !facts.requires_person,
            _ => true,
        };
        has_effect && self.is_accepted(program, facts)
    }
}

/// A name of one of the framework's flags, which the author uses for an argument. The author wins.
pub(in crate::args) struct TakenName {
    pub(in crate::args) name: &'static str,
    /// The id of the author's argument.
    pub(in crate::args) id: Id,
}

/// The names that the author has taken on any of the built `levels` of a route.
pub(in crate::args) fn taken_names(levels: &[&Command], facts: &RouteFacts) -> Vec<TakenName> {
    let mut taken_names = Vec::new();
    for arg in levels.iter().flat_map(|level| level.get_arguments()) {
        for (flag, name) in tree::longs(arg).filter_map(AgentFlag::from_name) {
            // An `#[agent(cwd)]` flag means what the framework's would, so both can have the name.
            let is_shared = flag == AgentFlag::Cwd && facts.is_base_argument(arg);
            if !is_shared {
                taken_names.push(TakenName { name, id: arg.get_id().clone() });
            }
        }
    }
    taken_names
}
