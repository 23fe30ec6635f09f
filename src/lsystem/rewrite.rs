//! Rewriting: every module at once, step after step.

use super::compile::Entry;
use super::context::Neighbours;
use super::rule::{Firing, Work};
use super::table::Table;
use super::word::Modules;
use super::{Action, Meaning, Module, Rules, Word};
use crate::random::Key;
use crate::source::{Diagnostic, Error, Span, limits};

/// Why growth stopped.
#[derive(Debug)]
pub enum Halt {
    Failed(Box<Diagnostic>),
    /// A limit, what it counts, and the rule that passed it if one is to blame.
    TooLarge(usize, &'static str, Option<Span>),
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(Box::new(error))
    }
}

impl Halt {
    /// The error for a plant that was to have `steps` steps, of which `fit` would do.
    pub fn into_error(self, steps: u32, fit: Option<u32>) -> Error {
        let (limit, what, span) = match self {
            Self::Failed(error) => return (*error).into(),
            Self::TooLarge(limit, what, span) => (limits::grouped(limit), what, span),
        };
        let error = Diagnostic::error(format!("{steps} steps pass the limit of {limit} {what}")).at(span.as_ref());
        match fit {
            Some(fit) => error.hint(format!("the largest step that fits is {fit}: use --steps {fit}")),
            None => error.hint("no step fits: shorten the loops of the axiom and the drawing rules"),
        }
        .into()
    }
}

/// Holds a word and takes it forward.
pub struct Rewriter<'a> {
    rules: &'a Rules,
    /// Each rule's registers.
    registers: Vec<Vec<f64>>,
    neighbours: Neighbours,
    /// For each symbol, a bit for each of its productions that is among the first 64 rules.
    productions: Vec<u64>,
    table: Option<Table>,
    keyed: bool,
    work: Work,
    steps: u32,
}

/// How many modules are made before they are handed on, when a step is streamed.
const BATCH: usize = 1 << 13;

impl<'a> Rewriter<'a> {
    /// `drawn` says whether the words are for the turtle, whose random draws need keys too.
    pub fn new(rules: &'a Rules, drawn: bool) -> Self {
        let random = |indices: &[usize]| indices.iter().any(|&index| rules.rules[index].is_random());
        let keyed = rules.entries.iter().any(|entry| {
            let looks = match &entry.meaning {
                Meaning::Organ(design) | Meaning::Stem(design) => design.is_random(),
                _ => false,
            };
            random(&entry.productions) || drawn && (looks || random(&entry.drawing))
        });
        let registers = rules.rules.iter().map(|rule| rule.program.registers()).collect();
        let bits = |entry: &Entry| entry.productions.iter().filter_map(|&rule| 1u64.checked_shl(rule as u32)).sum();
        let productions = rules.entries.iter().map(bits).collect();
        let (neighbours, table) = (Neighbours::new(rules), Table::new(rules));
        Self { rules, registers, neighbours, productions, table, keyed, work: Work::ALL, steps: 0 }
    }

    /// As it would be after so many steps, to go on from a word that was kept.
    pub fn after(self, steps: u32) -> Self {
        Self { steps, ..self }
    }

    /// A number of steps for a grammar that gives none: enough to show its form, and not so many that lines merge.
    pub fn fitting_steps(&mut self) -> u32 {
        const MODULES: usize = 30_000;
        const STEPS: u32 = 12;
        let (Ok(mut word), mut next) = (self.derive(0), Word::default()) else { return 0 };
        while self.steps < STEPS && self.step(&word, &mut next).is_ok() {
            if next.len() > MODULES {
                return (self.steps - 1).max(1);
            }
            std::mem::swap(&mut word, &mut next);
        }
        self.steps.max(1)
    }

    /// How many steps have been taken.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// The word after `steps` steps from the axiom.
    pub fn derive(&mut self, steps: u32) -> Result<Word, Halt> {
        let (mut word, mut next, seed) = (Word::default(), Word::default(), self.rules.seed);
        (self.steps, self.work) = (0, Work::ALL);
        self.firing(0, &mut word, seed).fire(seed)?;
        while self.steps < steps {
            // A large step that may not fit is tried without keeping it, so that a refusal takes little memory.
            if word.size() > limits::MODULES / 40 && self.may_overflow(&word) {
                self.stream(&word, |_| ())?;
            }
            self.step(&word, &mut next)?;
            std::mem::swap(&mut word, &mut next);
        }
        Ok(word)
    }

    /// Takes one step from `word`, into `next`.
    pub fn step(&mut self, word: &Word, next: &mut Word) -> Result<(), Halt> {
        self.rewrite(word, next, self.keyed, &mut |_| ())?;
        self.steps += 1;
        Ok(())
    }

    /// Whether the word that follows this one could pass the limit on modules.
    pub fn may_overflow(&self, word: &Word) -> bool {
        let most = |entry: &Entry| {
            let yields = entry.productions.iter().map(|&index| self.rules.rules[index].yield_bound());
            yields.fold(entry.arity.max(1), usize::max)
        };
        let most: Vec<usize> = self.rules.entries.iter().map(most).collect();
        word.symbols.iter().fold(0usize, |sum, symbol| sum.saturating_add(most[symbol.index()])) > limits::MODULES
    }

    /// Hands over the word that would follow this one, a part at a time and with no keys, without ever holding it all.
    pub fn stream(&mut self, word: &Word, mut receive: impl FnMut(&Word)) -> Result<(), Halt> {
        let (work, mut part) = (self.work, Word::default());
        self.rewrite(word, &mut part, false, &mut |part| {
            receive(part);
            part.clear();
        })?;
        self.work = work;
        Ok(())
    }

    fn rewrite(
        &mut self,
        word: &Word,
        next: &mut Word,
        keyed: bool,
        drain: &mut dyn FnMut(&mut Word),
    ) -> Result<(), Halt> {
        self.neighbours.find(word);
        next.clear();
        let (mut modules, mut made) = (word.modules(), 0);
        while modules.passed() < word.len() {
            let before = next.size();
            match &self.table {
                Some(table) if word.arguments.is_empty() => {
                    let cost = self.look_up(table, word, &mut modules, next, keyed);
                    self.work.spend(cost, None)?;
                }
                _ => self.work_out(word, &mut modules, next, keyed)?,
            }
            made += next.size() - before;
            if made > limits::MODULES {
                return Err(Halt::TooLarge(limits::MODULES, "modules", None));
            }
            drain(next);
        }
        self.work.spend(made, None)
    }

    /// Rewrites a batch of modules by the table, and gives the cost.
    fn look_up(&self, table: &Table, word: &Word, modules: &mut Modules, next: &mut Word, keyed: bool) -> usize {
        let (full, mut total) = (next.len() + BATCH, 0);
        while next.len() < full
            && let Some(module) = modules.next()
        {
            let (key, productions) = (self.key(module), self.productions[module.symbol.index()]);
            let allowed = self.neighbours.allow(word, modules.passed() - 1, productions);
            let (row, cost) = table.successor(module.symbol, allowed, key);
            row.emit(next, keyed.then_some(module.key), key);
            total += cost;
        }
        total
    }

    /// Rewrites a batch of modules by running their rules.
    fn work_out(&mut self, word: &Word, modules: &mut Modules, next: &mut Word, keyed: bool) -> Result<(), Halt> {
        let (rules, full) = (self.rules, next.size() + BATCH);
        while next.size() < full
            && let Some(module) = modules.next()
        {
            let entry = &rules[module.symbol];
            if matches!(entry.meaning, Meaning::Action(Action::Cut)) {
                modules.skip_branch();
            } else if entry.productions.is_empty() || !self.produce(word, modules.passed() - 1, module, next, keyed)? {
                next.push(module, keyed);
            }
        }
        Ok(())
    }

    /// The key for a module's random draws in this step.
    #[inline(always)]
    fn key(&self, module: Module) -> Key {
        if self.keyed { module.key.child(self.steps.into()) } else { module.key }
    }

    /// Applies the first production that matches. False if the module stays as it is.
    #[inline(always)]
    fn produce(
        &mut self,
        word: &Word,
        index: usize,
        module: Module,
        next: &mut Word,
        keyed: bool,
    ) -> Result<bool, Halt> {
        let (key, productions) = (self.key(module), self.productions[module.symbol.index()]);
        let allowed = self.neighbours.allow(word, index, productions);
        let passed = (productions & !allowed & allowed.wrapping_sub(1)).count_ones() as usize;
        for &candidate in &self.rules[module.symbol].productions[passed..] {
            let (rule, registers) = (&self.rules.rules[candidate], &mut self.registers[candidate][..]);
            self.work.spend(rule.cost, None)?;
            if rule.has_context() && !self.neighbours.matches(word, index, rule, registers) {
                continue;
            }
            rule.give(0, module.arguments, registers);
            let mut firing =
                Firing { rule, registers, out: next, heir: keyed.then_some(module.key), work: &mut self.work };
            if let Some(replaced) = firing.fire(key)? {
                return Ok(replaced);
            }
        }
        Ok(false)
    }

    /// Expands a module by the first drawing rule that matches, into `out`. `view` is the turtle's position and heading.
    pub fn expand(&mut self, module: Module, view: [f64; 6], out: &mut Word) -> Result<bool, Halt> {
        out.clear();
        for &candidate in &self.rules[module.symbol].drawing {
            let rule = &self.rules.rules[candidate];
            self.work.spend(rule.cost, None)?;
            rule.give(0, module.arguments, &mut self.registers[candidate]);
            rule.give(module.arguments.len(), &view, &mut self.registers[candidate]);
            if let Some(replaced) = self.firing(candidate, out, module.key).fire(module.key.child(u64::MAX - 2))? {
                return Ok(replaced);
            }
        }
        Ok(false)
    }

    /// Where the first drawing rule for a module is.
    pub fn drawing_rule(&self, module: Module) -> Option<&'a Span> {
        self.rules[module.symbol].drawing.first().map(|&index| &self.rules.rules[index].span)
    }

    #[inline]
    fn firing<'b>(&'b mut self, rule: usize, out: &'b mut Word, heir: Key) -> Firing<'b> {
        let (registers, work) = (&mut self.registers[rule], &mut self.work);
        Firing { rule: &self.rules.rules[rule], registers, out, heir: self.keyed.then_some(heir), work }
    }
}
