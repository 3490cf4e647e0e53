//! A moment in time, exact to the nanosecond, and its written form.

use std::fmt;
use std::str::FromStr;

use hifitime::{Duration, Epoch, MonthName, NANOSECONDS_PER_CENTURY, TimeScale, Unit};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use toml::value::{Datetime, Offset};

const NANOS_PER_TICK: i128 = 1_000_000_000 / 64;
const NANOS_PER_DAY: i128 = 86_400_000_000_000;
/// hifitime counts from the start of 1900.
const J2000_DAYS_FROM_1900: f64 = 36_524.5;
const J2000_NANOS_FROM_1900: i128 = NANOS_PER_DAY * 73_049 / 2;
/// The years 0001 to 9999, which can be written with four digits.
const EARLIEST_NANOS: i128 = -730_119 * NANOS_PER_DAY;
const LATEST_NANOS: i128 = 2_921_939 * NANOS_PER_DAY;

/// Terrestrial Time since J2000, which stands in for TDB: they differ by under 2 ms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant {
    nanos: i128,
}

/// Text that is not a time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not a time; write it like 2027-08-02T10:06:41Z, or end it in \" TDB\"")]
pub struct TimeError(String);

impl Instant {
    /// The present by this computer's clock, if that is set.
    pub fn now() -> Option<Self> {
        Epoch::now().ok().map(Self::from_epoch)
    }

    /// The start of a tick.
    pub fn from_tick(tick: i64) -> Self {
        Self::from_nanos(i128::from(tick) * NANOS_PER_TICK)
    }

    /// Whole 64ths of a second since J2000.
    pub fn tick(self) -> i64 {
        self.nanos.div_euclid(NANOS_PER_TICK) as i64
    }

    /// Days since J2000, as orbits count them.
    pub fn days(self) -> f64 {
        self.nanos as f64 / NANOS_PER_DAY as f64
    }

    /// Days since J2000 in UTC, which follows the Earth's rotation to within a second.
    pub fn utc_days(self) -> f64 {
        self.utc().to_utc_days() - J2000_DAYS_FROM_1900
    }

    /// This many seconds later, stopping at either end of the calendar.
    pub fn after_s(self, seconds: f64) -> Self {
        Self::from_nanos(self.nanos.saturating_add((seconds * 1e9).round() as i128))
    }

    /// UTC to the second, for display.
    pub fn calendar(self) -> String {
        let (year, month, day, hour, minute, second, _) = self.utc().to_gregorian_utc();
        format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
    }

    fn from_nanos(nanos: i128) -> Self {
        Self { nanos: nanos.clamp(EARLIEST_NANOS, LATEST_NANOS) }
    }

    fn from_epoch(epoch: Epoch) -> Self {
        let (centuries, nanos) = epoch.to_tt_duration().to_parts();
        let since_1900 = i128::from(centuries) * i128::from(NANOSECONDS_PER_CENTURY);
        Self::from_nanos(since_1900 + i128::from(nanos) - J2000_NANOS_FROM_1900)
    }

    fn utc(self) -> Epoch {
        let since_1900 = Duration::from_total_nanoseconds(self.nanos + J2000_NANOS_FROM_1900);
        let guess = Epoch::from_tt_duration(since_1900).to_time_scale(TimeScale::UTC);
        // In this direction hifitime counts a leap second half a minute early.
        guess + Duration::from_total_nanoseconds(self.nanos - Self::from_epoch(guess).nanos)
    }
}

/// Reads an ISO 8601 date, with a time and a zone if wanted, in UTC unless it ends in TDB or TT.
impl FromStr for Instant {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let upper = text.trim().to_ascii_uppercase();
        let (stamp, scale) =
            [("TDB", TimeScale::TDB), ("TT", TimeScale::TT), ("UTC", TimeScale::UTC)]
                .into_iter()
                .find_map(|(suffix, scale)| Some((upper.strip_suffix(suffix)?.trim_end(), scale)))
                .unwrap_or((&upper, TimeScale::UTC));
        let stamp = with_iso_date(stamp).unwrap_or_else(|| stamp.to_owned());
        let epoch = with_zone_colon(&stamp).parse().ok().and_then(|stamp| epoch_from(stamp, scale));
        epoch.map(Self::from_epoch).ok_or_else(|| TimeError(text.to_owned()))
    }
}

/// Respells a date that can be read in one way only: year first, with dots, or with a month's name.
fn with_iso_date(stamp: &str) -> Option<String> {
    let end =
        stamp.find(':').map_or(Some(stamp.len()), |colon| stamp[..colon].rfind([' ', 'T']))?;
    let (date, time) = stamp.split_at(end);
    let words = date.split([' ', ',', '.', '/', '-']).filter(|word| !word.is_empty());
    let [first, second, third] = <[&str; 3]>::try_from(words.collect::<Vec<_>>()).ok()?;
    let named =
        |word: &str| word.to_lowercase().parse::<MonthName>().ok().filter(|_| word.len() > 2);
    let (year, month, day) = match (first.len(), third.len()) {
        _ if named(first).is_some() => (third, first, second),
        (4, _) => (first, second, third),
        (_, 4) if named(second).is_some() || date.contains('.') => (third, second, first),
        _ => return None,
    };
    let month = named(month).map(|name| name as u8 + 1).or_else(|| month.parse().ok())?;
    (!date.starts_with('-')).then(|| format!("{year}-{month:02}-{day:0>2}{time}"))
}

/// ISO 8601 allows the zone `+0200`, which TOML's dates spell `+02:00`.
fn with_zone_colon(stamp: &str) -> String {
    match stamp.rsplit_once(['+', '-']) {
        Some((time, zone))
            if time.contains(':') && zone.len() == 4 && zone.parse::<u16>().is_ok() =>
        {
            format!("{}:{}", &stamp[..stamp.len() - 2], &zone[2..])
        }
        _ => stamp.to_owned(),
    }
}

fn epoch_from(stamp: Datetime, scale: TimeScale) -> Option<Epoch> {
    let date = stamp.date.filter(|date| date.year > 0)?;
    let (hour, minute, second, nanos) = stamp.time.map_or((0, 0, 0, 0), |time| {
        (time.hour, time.minute, time.second.unwrap_or(0), time.nanosecond.unwrap_or(0))
    });
    let zone_minutes = match stamp.offset {
        Some(Offset::Custom { minutes }) => i64::from(minutes),
        _ => 0,
    };
    let (year, month, day) = (date.year.into(), date.month, date.day);
    let local = Epoch::maybe_from_gregorian(year, month, day, hour, minute, second, nanos, scale);
    Some(local.ok()? - Unit::Minute * zone_minutes)
}

impl fmt::Display for Instant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nanos = self.utc().to_gregorian_utc().6;
        let fraction = format!(".{nanos:09}");
        let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
        write!(f, "{}{fraction}Z", self.calendar().replace(' ', "T"))
    }
}

impl Serialize for Instant {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Instant {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Without quotes, TOML reads a date as a value of its own.
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
        .map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(text: &str) -> Instant {
        text.parse().unwrap()
    }

    #[test]
    fn j2000_is_noon_in_terrestrial_time() {
        assert_eq!(at("2000-01-01T12:00:00 TT").days(), 0.0);
        assert_eq!(at("2000-01-01T11:58:55.816Z").days(), 0.0);
        assert!(at("2000-01-01T12:00:00 TDB").days().abs() < 2e-3 / 86_400.0);
        assert!((at("2027-08-02T12:00Z").utc_days() - 10_075.0).abs() < 1e-9);
    }

    #[test]
    fn times_are_read_as_people_type_them() {
        for text in [
            "2027-08-02",
            " 2027-08-02 00:00 utc",
            "2027-08-01T18:30:00-0530",
            "2027/8/2",
            "02.08.2027 00:00",
            "2 Aug 2027",
            "August 2, 2027, 00:00",
            "2027-08-02t02:00:00.0000000001+02:00",
        ] {
            assert_eq!(at(text).to_string(), "2027-08-02T00:00:00Z");
        }
        for text in ["", "02/08/2027", "2027-02-30", "10:06:41", "2027-08-02T25:00", "२०२७-08-02"]
        {
            assert_eq!(text.parse::<Instant>(), Err(TimeError(text.to_owned())));
        }
    }

    #[test]
    fn any_instant_survives_being_written() {
        for text in ["2016-12-31T23:59:40Z", "2016-12-31T23:59:59.5Z", "2017-01-01T00:00:00Z"] {
            assert_eq!(at(text).to_string(), text);
        }
        for seconds in [-1e30, -4e10, -3.2e9, -1e9 - 0.25, 0.015_625, 9e8, 1e11, 1e30] {
            let instant = Instant::from_tick(0).after_s(seconds);
            assert_eq!(at(&instant.to_string()), instant, "{instant}");
        }
    }
}
