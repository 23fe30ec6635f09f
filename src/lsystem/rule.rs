//! One compiled production, and what it produces.

use super::{Halt, Symbol, Word};
use crate::expr::{Program, Register};
use crate::random::Key;
use crate::source::{Diagnostic, Span, limits};
use std::ops::Range;

#[derive(Debug)]
pub struct Rule {
    pub span: Span,
    pub left: Vec<Symbol>,
    pub right: Vec<Symbol>,
    pub program: Program,
    /// Where its inputs go: the arguments of the predecessor, of the left context and of the right. A drawing rule has
    /// the turtle's position and heading in place of contexts.
    pub inputs: Vec<Register>,
    /// The operations that give the condition and the probabilities.
    pub prelude: Range<usize>,
    pub condition: Option<Condition>,
    /// What trying it counts against the limit on work.
    pub cost: usize,
    pub successors: Vec<(Option<Register>, Vec<Step>)>,
    /// Whether the probabilities are only weights.
    pub weighted: bool,
    /// Its [`Rule::thresholds`], if they are the same for every module.
    pub fixed_thresholds: Option<Vec<f64>>,
}

#[derive(Debug)]
pub struct Condition(pub Register, pub Span);

impl Condition {
    #[inline]
    fn holds(&self, registers: &[f64]) -> Result<bool, Halt> {
        let truth = registers[self.0 as usize];
        if truth.is_nan() { Err(not_finite(&self.1, "part of this condition")) } else { Ok(truth != 0.0) }
    }
}

#[derive(Debug)]
pub enum Step {
    Run(Range<usize>),
    Emit(Row),
    Repeat { counter: Register, from: Register, to: Register, place: u64, cost: usize, body: Vec<Step> },
    Choose { condition: Condition, then: Vec<Step>, otherwise: Vec<Step> },
}

/// Modules that follow one another whatever the arguments are.
#[derive(Clone, Debug, Default)]
pub struct Row {
    symbols: Vec<Symbol>,
    /// The first few again. Copying all of these is quicker than copying just a short row's length.
    short: [Symbol; 16],
    /// What each adds to its parent's key. The predecessor's heir has none: it keeps the key, and so its looks.
    pub places: Vec<Option<u64>>,
    pub arguments: Vec<Register>,
    pub spans: Vec<Span>,
}

impl Row {
    pub fn push(&mut self, symbol: Symbol) {
        self.short.iter_mut().skip(self.symbols.len()).for_each(|place| *place = symbol);
        self.symbols.push(symbol);
    }

    /// Adds its symbols to a word and, if the predecessor has a key to leave to its `heir`, their keys.
    #[inline(always)]
    pub fn emit(&self, out: &mut Word, heir: Option<Key>, key: Key) {
        if self.symbols.len() <= self.short.len() {
            let end = out.symbols.len() + self.symbols.len();
            out.symbols.extend_from_slice(&self.short);
            out.symbols.truncate(end);
        } else {
            out.symbols.extend_from_slice(&self.symbols);
        }
        if let Some(heir) = heir {
            out.keys.extend(self.places.iter().map(|place| place.map_or(heir, |place| key.child(place))));
        }
    }
}

/// Probabilities may pass 1 by this much, as three of 0.334 do.
pub const ROUNDING: f64 = 0.005;

/// What may still be spent, of [`limits::WORK`].
#[derive(Clone, Copy)]
pub struct Work(usize);

impl Work {
    pub const ALL: Self = Self(limits::WORK);

    #[inline]
    pub fn spend(&mut self, cost: usize, rule: Option<&Rule>) -> Result<(), Halt> {
        let spent = || Halt::TooLarge(limits::WORK, "operations over all steps", rule.map(|rule| rule.span.clone()));
        self.0 = self.0.checked_sub(cost).ok_or_else(spent)?;
        Ok(())
    }
}

/// A rule at work on one module.
pub struct Firing<'a> {
    pub rule: &'a Rule,
    pub registers: &'a mut [f64],
    pub out: &'a mut Word,
    /// The predecessor's key, if the word has keys.
    pub heir: Option<Key>,
    pub work: &'a mut Work,
}

impl Firing<'_> {
    /// Unless the condition fails, says whether a successor was added: probabilities may leave a module as it is.
    #[inline(always)]
    pub fn fire(&mut self, key: Key) -> Result<Option<bool>, Halt> {
        let rule = self.rule;
        if !rule.prelude.is_empty() {
            rule.program.run(rule.prelude.clone(), self.registers, key);
        }
        if let Some(condition) = &rule.condition
            && !condition.holds(self.registers)?
        {
            return Ok(None);
        }
        let steps = match &rule.successors[..] {
            [(None, steps)] => Some(&steps[..]),
            _ => rule.choose(self.registers, key)?,
        };
        let Some(steps) = steps else { return Ok(Some(false)) };
        self.perform(steps, key)?;
        Ok(Some(true))
    }

    #[inline(always)]
    fn perform(&mut self, steps: &[Step], key: Key) -> Result<(), Halt> {
        for step in steps {
            match step {
                Step::Run(operations) => self.rule.program.run(operations.clone(), self.registers, key),
                Step::Emit(row) => self.emit(row, key)?,
                _ => self.branch(step, key)?,
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn branch(&mut self, step: &Step, key: Key) -> Result<(), Halt> {
        match *step {
            Step::Choose { ref condition, ref then, ref otherwise } => {
                self.perform(if condition.holds(self.registers)? { then } else { otherwise }, key)
            }
            Step::Repeat { counter, from, to, place, cost, ref body } => {
                let (from, to) = (self.registers[from as usize], self.registers[to as usize]);
                if !(to - from).is_finite() {
                    return Err(not_finite(&self.rule.span, "a loop of this rule has an end that"));
                }
                let turns = (to - from + 1.0) as u32;
                self.work.spend((turns as usize).saturating_mul(cost), Some(self.rule))?;
                for count in (0..turns).map(|turn| from + f64::from(turn)) {
                    if self.out.size() > limits::MODULES {
                        return Err(Halt::TooLarge(limits::MODULES, "modules", Some(self.rule.span.clone())));
                    }
                    self.registers[counter as usize] = count;
                    self.perform(body, key.child(place).child(count.to_bits()))?;
                }
                Ok(())
            }
            _ => self.perform(std::slice::from_ref(step), key),
        }
    }

    #[inline(always)]
    fn emit(&mut self, row: &Row, key: Key) -> Result<(), Halt> {
        row.emit(self.out, self.heir, key);
        for (index, &argument) in row.arguments.iter().enumerate() {
            let value = self.registers[argument as usize];
            if !value.is_finite() {
                return Err(not_finite(&row.spans[index], "this"));
            }
            self.out.arguments.push(value);
        }
        Ok(())
    }
}

#[cold]
fn not_finite(span: &Span, what: &str) -> Halt {
    let hint = "look for a division by 0, a root or power of a negative number, or a position outside a list";
    span.error(format!("{what} is not a finite number")).hint(hint).into()
}

impl Rule {
    #[inline]
    pub fn has_context(&self) -> bool {
        !self.left.is_empty() || !self.right.is_empty()
    }

    /// Sets its inputs, from the one of this index on.
    #[inline(always)]
    pub fn give(&self, first: usize, values: &[f64], registers: &mut [f64]) {
        values.iter().zip(&self.inputs[first..]).for_each(|(&value, &input)| registers[input as usize] = value);
    }

    pub fn is_random(&self) -> bool {
        self.program.is_random() || !matches!(self.successors[..], [(None, _)])
    }

    /// For each successor, the draw from 0 to 1 below which it or an earlier one is chosen.
    pub fn thresholds(&self, registers: &[f64]) -> Result<impl Iterator<Item = f64>, Diagnostic> {
        let given = || self.successors.iter().filter_map(|(odds, _)| odds.map(|odds| registers[odds as usize]));
        let (sum, others) = (given().sum::<f64>(), self.successors.len() - given().count());
        if !((self.weighted || sum <= 1.0 + ROUNDING) && sum.is_finite() && given().all(|odds| odds >= 0.0)) {
            return Err(wrong_odds(&self.span, given()));
        }
        // Three of 0.333 are meant to be all.
        let whole = if self.weighted && sum > 0.0 || others == 0 && sum >= 1.0 - ROUNDING { sum } else { sum.max(1.0) };
        Ok(self.successors.iter().scan(0.0, move |below, (odds, _)| {
            *below += odds.map_or_else(|| (whole - sum) / others as f64, |odds| registers[odds as usize]);
            Some(*below / whole)
        }))
    }

    #[inline(always)]
    fn choose(&self, registers: &[f64], key: Key) -> Result<Option<&[Step]>, Halt> {
        let chosen = match &self.fixed_thresholds {
            Some(thresholds) => draw(thresholds.iter().copied(), key),
            None => draw(self.thresholds(registers)?, key),
        };
        Ok(self.successors.get(chosen).map(|(_, steps)| &steps[..]))
    }

    /// The most that it can add to a word's size. With a loop, there is no saying.
    pub fn yield_bound(&self) -> usize {
        self.successors.iter().map(|(_, steps)| yield_bound(steps)).max().unwrap_or(0)
    }
}

/// The index of the successor that a key draws; past the last, if the module is to stay as it is.
#[inline(always)]
pub fn draw(thresholds: impl Iterator<Item = f64>, key: Key) -> usize {
    let drawn = f64::from(key.child(u64::MAX).unit());
    thresholds.filter(|&threshold| threshold <= drawn).count()
}

fn yield_bound(steps: &[Step]) -> usize {
    let of = |step: &Step| match step {
        Step::Run(_) => 0,
        Step::Emit(row) => row.symbols.len().max(row.arguments.len()),
        Step::Choose { then, otherwise, .. } => yield_bound(then).max(yield_bound(otherwise)),
        Step::Repeat { .. } => limits::MODULES,
    };
    steps.iter().map(of).sum()
}

#[cold]
pub fn wrong_odds(span: &Span, odds: impl Iterator<Item = f64>) -> Diagnostic {
    let odds: Vec<String> = odds.map(|odds| (odds as f32).to_string()).collect();
    span.error(format!("this rule's probabilities are {}", odds.join(" + ")))
        .hint("none may be negative, and they may add up to 1 at most; `<>` takes what remains")
}
