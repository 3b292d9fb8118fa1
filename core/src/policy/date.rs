//! Calendar days, for the expiry of waivers.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

/// A day in the Gregorian calendar, written `YYYY-MM-DD`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    year: u16,
    month: u8,
    day: u8,
}

impl Date {
    /// The day in UTC at so many seconds after the start of 1970.
    pub fn from_unix_seconds(seconds: u64) -> Self {
        Self::from_days((seconds / 86_400) as i64)
    }

    pub(super) fn plus_days(self, days: u32) -> Self {
        let start = datealgo::date_to_rd((self.year.into(), self.month, self.day));
        Self::from_days(i64::from(start) + i64::from(days))
    }

    fn from_days(days: i64) -> Self {
        let days = days.min(datealgo::date_to_rd((9999, 12, 31)).into());
        let (year, month, day) = datealgo::rd_to_date(days as i32);
        Self { year: year as u16, month, day }
    }
}

impl FromStr for Date {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.parse() {
            Ok(toml::value::Datetime { date: Some(date), time: None, .. }) => {
                Ok(Self { year: date.year, month: date.month, day: date.day })
            }
            _ => Err(format!("`{text}` is not a date; write it as YYYY-MM-DD")),
        }
    }
}

/// TOML's own dates and quoted ones are both accepted.
impl<'de> Deserialize<'de> for Date {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text.parse(),
            toml::Value::Datetime(datetime) => datetime.to_string().parse(),
            other => Err(format!("expected a date as YYYY-MM-DD, found {}", other.type_str())),
        }
        .map_err(de::Error::custom)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}-{:02}", self.year, self.month, self.day)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unix_time_gives_the_day_in_utc() {
        for (seconds, day) in [
            (0, "1970-01-01"),
            (951_868_799, "2000-02-29"),
            (1_735_689_599, "2024-12-31"),
            (1_735_689_600, "2025-01-01"),
            (u64::MAX, "9999-12-31"),
        ] {
            assert_eq!(Date::from_unix_seconds(seconds).to_string(), day);
        }
    }

    #[test]
    fn only_real_days_are_dates() {
        for text in ["", "2025-02-29", "2025-1-1", "01/02/2025", "2025-01-01T10:00:00Z"] {
            assert!(text.parse::<Date>().is_err(), "{text}");
        }
    }
}
