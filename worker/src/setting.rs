//! Telling a flag from its variable, where two different settings answer one question.

use std::ffi::OsStr;

use clap::builder::TypedValueParser;
use clap::parser::ValueSource;
use clap::{Arg, Command, Error};

/// A flag's value, and where it came from.
#[derive(Clone, Debug)]
pub struct Setting<T> {
    /// The value.
    pub value: T,
    /// Whether it was on the command line.
    pub typed: bool,
}

impl<T> Setting<T> {
    /// Whether it is there, and was on the command line.
    pub fn is_typed(setting: &Option<Self>) -> bool {
        setting.as_ref().is_some_and(|setting| setting.typed)
    }
}

/// Makes a [`Setting`] of what another parser reads.
#[derive(Clone)]
pub struct Sourced<P>(pub P);

impl<P: TypedValueParser> TypedValueParser for Sourced<P> {
    type Value = Setting<P::Value>;

    fn parse_ref(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        text: &OsStr,
    ) -> Result<Self::Value, Error> {
        self.parse_ref_(command, arg, text, ValueSource::CommandLine)
    }

    fn parse_ref_(
        &self,
        command: &Command,
        arg: Option<&Arg>,
        text: &OsStr,
        source: ValueSource,
    ) -> Result<Self::Value, Error> {
        Ok(Setting {
            value: self.0.parse_ref(command, arg, text)?,
            typed: source == ValueSource::CommandLine,
        })
    }
}
