//! Runs a program on a whole row of inputs at once.

use super::program::{Code, Operation};
use super::{Program, Register};
use crate::random::Key;

/// A program's registers, each as wide as a row.
///
/// A run repeats only the operations whose inputs have changed, and works out once what is the same in every lane.
/// So over a grid, what depends on u alone costs one row, and what depends on v alone costs one lane.
pub struct Lanes<'a> {
    program: &'a Program,
    key: Key,
    width: usize,
    values: Vec<f64>,
    changed: Vec<bool>,
    varied: Vec<bool>,
}

impl<'a> Lanes<'a> {
    pub fn new(program: &'a Program, width: usize, key: Key) -> Self {
        let count = program.registers.len();
        let mut values = Vec::with_capacity(count * width);
        program.registers.iter().for_each(|&value| values.extend(std::iter::repeat_n(value, width)));
        Self { program, key, width, values, changed: vec![true; count], varied: vec![false; count] }
    }

    /// Gives an input one value in every lane.
    pub fn set(&mut self, input: Register, value: f64) {
        self.set_each(input, std::iter::repeat(value));
        self.varied[input as usize] = false;
    }

    /// Gives an input a value for each lane.
    pub fn set_each(&mut self, input: Register, values: impl IntoIterator<Item = f64>) {
        let input = input as usize;
        self.values[input * self.width..][..self.width].iter_mut().zip(values).for_each(|(lane, value)| *lane = value);
        (self.changed[input], self.varied[input]) = (true, true);
    }

    pub fn get(&self, result: Register) -> &[f64] {
        &self.values[result as usize * self.width..][..self.width]
    }

    pub fn run(&mut self) {
        for operation in &self.program.operations {
            let any = |flags: &[bool]| operation.from.iter().any(|&from| flags[from as usize]);
            if any(&self.changed) {
                self.varied[operation.to as usize] = any(&self.varied);
                self.changed[operation.to as usize] = true;
                self.perform(operation);
            }
        }
        self.changed.fill(false);
    }

    fn perform(&mut self, &Operation { code, from, to }: &Operation) {
        let (earlier, later) = self.values.split_at_mut(to as usize * self.width);
        let out = &mut later[..self.width];
        let lanes = |register: Register| &earlier[register as usize * self.width..][..self.width];
        let (a, b, c) = (lanes(from[0]), lanes(from[1]), lanes(from[2]));
        if !self.varied[to as usize] {
            return out.fill(code.apply([a[0], b[0], c[0]], self.key));
        }
        // Each cheap operation gets a loop of its own, which the compiler can vectorise.
        macro_rules! loops {
            ($($cheap:ident)*) => {
                match code {
                    $(Code::$cheap => (0..out.len()).for_each(|i| out[i] = Code::$cheap.apply([a[i], b[i], c[i]], self.key)),)*
                    _ => (0..out.len()).for_each(|i| out[i] = code.apply([a[i], b[i], c[i]], self.key)),
                }
            };
        }
        loops!(Add Subtract Multiply Divide Min Max Less AtMost Select Abs Sqrt);
    }
}
