//! Everything adjustable is a parameter. One mechanism serves `--set`, a model's own settings and `info`.

mod parameter;
mod value;
mod variation;

pub use parameter::{Kind, Parameter};
pub use value::Value;
pub use variation::Variation;

use crate::source::{Diagnostic, Result, Span};

/// `name = value` as a model file writes it, to change a default.
#[derive(Clone, Debug)]
pub(crate) struct Setting {
    /// The parameter's name.
    pub name: Span,
    /// Its value, as it would follow `--set name=`.
    pub value: Span,
}

/// A model's parameters, each with its present value.
///
/// The readers panic on a name that was never declared or is of another kind: that is a mistake in the program.
#[derive(Clone, Debug, Default)]
pub struct Parameters(Vec<Parameter>);

impl FromIterator<Parameter> for Parameters {
    /// Of two parameters with one name, the first stays.
    fn from_iter<I: IntoIterator<Item = Parameter>>(parameters: I) -> Self {
        let mut all = Self::default();
        for parameter in parameters {
            if !all.has(&parameter.name) {
                all.0.push(parameter);
            }
        }
        all
    }
}

impl Parameters {
    /// All of them, in the order that they were declared.
    pub fn iter(&self) -> std::slice::Iter<'_, Parameter> {
        self.0.iter()
    }

    /// The parameter of this name. Letter case does not matter, and `_` is `-`.
    pub fn find(&self, name: &str) -> Option<&Parameter> {
        self.iter().find(|parameter| same_name(&parameter.name, name))
    }

    /// Whether there is one of this name.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// Gives a parameter the value that a user typed.
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let parameter = self.named(name)?;
        parameter.value = parameter.parse(text, None)?;
        Ok(())
    }

    /// Makes a file's setting the default.
    pub(crate) fn preset(&mut self, setting: &Setting) -> Result<(), Diagnostic> {
        let parameter = self.named(setting.name.text()).map_err(|error| error.at(Some(&setting.name)))?;
        parameter.default = parameter.parse(setting.value.text(), Some(&setting.value))?;
        parameter.value = parameter.default.clone();
        Ok(())
    }

    fn named(&mut self, name: &str) -> Result<&mut Parameter, Diagnostic> {
        match self.iter().position(|parameter| same_name(&parameter.name, name)) {
            Some(index) => Ok(&mut self.0[index]),
            None => Err(self.unknown(name)),
        }
    }

    /// The error for a name that is not one of these.
    pub(crate) fn unknown(&self, name: &str) -> Diagnostic {
        Diagnostic::usage(format!("this model has no parameter `{name}`"))
            .suggest(name, self.iter().map(|parameter| &parameter.name))
            .hint("`plantgen info` lists a model's parameters")
    }

    /// The value of a declared parameter.
    pub fn get(&self, name: &str) -> &Value {
        &self.find(name).unwrap_or_else(|| panic!("`{name}` is not declared")).value
    }

    /// The value of a number or whole number.
    pub fn number(&self, name: &str) -> f64 {
        self.get(name).number().unwrap_or_else(|| panic!("`{name}` is not a number"))
    }

    /// The value of a parameter that has only named choices.
    pub fn choice(&self, name: &str) -> &str {
        self.get(name).choice().unwrap_or_else(|| panic!("`{name}` is not a choice"))
    }
}

/// Whether two names differ in no more than letter case, and `_` or a space for `-`.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    let fold = |c: char| if c == '_' || c == ' ' { '-' } else { c.to_ascii_lowercase() };
    a.trim().chars().map(fold).eq(b.trim().chars().map(fold))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    fn parameters() -> Parameters {
        Parameters::from_iter([
            Parameter::new("sun-height", Kind::Number(0.0, 90.0)).default("auto"),
            Parameter::new("trees", Kind::Whole(0.0, 1000.0)).default("3"),
            Parameter::new("petals", Kind::Colour).choices(["pink", "near-black"]).default("pink"),
            Parameter::new("target", Kind::Point).default("0,1,0"),
            Parameter::new("fruit", Kind::Switch).default("off"),
        ])
    }

    fn after(name: &str, text: &str) -> Result<String> {
        let mut all = parameters();
        all.set(name, text).map(|()| all.get(name).to_string())
    }

    #[test]
    fn values_are_read_as_people_type_them() {
        for (name, text, value) in [
            ("Sun_Height", " 12.5 ", "12.5"),
            ("sun-height", "AUTO", "auto"),
            ("trees", "1e3", "1000"),
            ("petals", "Near Black", "near-black"),
            ("petals", "rgb(255 0 0)", "#ff0000"),
            ("target", "(1, −2, 3)", "1,-2,3"),
            ("fruit", "Yes", "on"),
        ] {
            assert_eq!(after(name, text).unwrap(), value);
        }
    }

    #[test]
    fn a_named_choice_wins_over_a_css_colour() {
        assert_eq!(parameters().choice("petals"), "pink");
    }

    #[test]
    fn a_wrong_name_or_value_says_what_would_do() {
        for (name, text, way_out) in [
            ("tres", "1", "did you mean `trees`?"),
            ("trees", "2.5", "a whole number from 0 to 1000"),
            ("trees", "auto", "a whole number"),
            ("sun-height", "NaN", "a number from 0 to 90"),
            ("petals", "pinc", "did you mean `pink`?"),
        ] {
            let error = after(name, text).unwrap_err().to_string();
            assert!(error.contains(way_out), "{error}");
        }
    }

    #[test]
    fn a_wrong_setting_in_a_file_has_its_place() {
        let source = Source::named("a.ifs", "trees = many");
        let error = parameters().preset(&Setting { name: source.span(0..5), value: source.span(8..12) }).unwrap_err();
        assert_eq!(error.span.unwrap().line_and_column(), (1, 9));
    }
}
