//! Exact decimals with six places, so that ten uses of 0.1 leave exactly nothing.

use std::fmt;
use std::str::FromStr;

const PLACES: i64 = 6;
const UNIT: i64 = 1_000_000;
const LARGEST: i64 = 1_000_000_000 * UNIT;

/// A quantity of an item, a lock or Ess, from 0 to a billion.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount(i64);

/// A signed number with the precision and the bound of an [`Amount`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal(i64);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("\"{0}\" is not a number; write it like 12 or 0.25")]
    Malformed(String),
    #[error("{0} is more than a billion")]
    TooLarge(String),
    #[error("{0} is below 0")]
    Negative(String),
}

impl Amount {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(UNIT);
    pub const MAX: Self = Self(LARGEST);

    /// `units`, or [`Self::MAX`] if that is less.
    pub const fn whole(units: u32) -> Self {
        let millionths = units as i64 * UNIT;
        Self(if millionths > LARGEST {
            LARGEST
        } else {
            millionths
        })
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// The count that players see: rounded up.
    pub fn shown(self) -> u64 {
        self.0.unsigned_abs().div_ceil(UNIT.unsigned_abs())
    }

    /// Without its fraction.
    #[doc(hidden)]
    pub fn floor(self) -> Self {
        Self(self.0 - self.0 % UNIT)
    }

    pub fn checked_add(self, other: Self) -> Option<Self> {
        Some(Self(self.0 + other.0)).filter(|sum| *sum <= Self::MAX)
    }

    pub fn saturating_add(self, other: Self) -> Self {
        self.checked_add(other).unwrap_or(Self::MAX)
    }

    pub fn saturating_sub(self, other: Self) -> Self {
        Self((self.0 - other.0).max(0))
    }

    /// The product rounded up, as costs are; `None` past a billion.
    pub fn times_rounding_up(self, rate: Self) -> Option<Self> {
        Self::ratio_rounding_up(self.0, rate.0, UNIT)
    }

    /// The product rounded down, as proceeds are; `None` past a billion.
    pub fn times_rounding_down(self, rate: Self) -> Option<Self> {
        Decimal::from_millionths(i128::from(self.0) * i128::from(rate.0) / i128::from(UNIT))
            .map(|decimal| Self(decimal.0))
    }

    /// The quotient rounded up; `None` past a billion, or for a divisor of 0.
    pub fn over_rounding_up(self, divisor: Self) -> Option<Self> {
        Self::ratio_rounding_up(self.0, UNIT, divisor.0)
    }

    fn ratio_rounding_up(a: i64, b: i64, divisor: i64) -> Option<Self> {
        let divisor = i128::from(divisor);
        let result = (i128::from(a) * i128::from(b) + divisor - 1).checked_div(divisor)?;
        Decimal::from_millionths(result).map(|decimal| Self(decimal.0))
    }
}

impl Decimal {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(UNIT);

    /// A number of thousandths, for writing constants.
    pub const fn thousandths(count: i32) -> Self {
        Self(count as i64 * 1000)
    }

    /// Gives `None` past a billion either way.
    pub fn from_millionths(millionths: i128) -> Option<Self> {
        let value = i64::try_from(millionths).ok()?;
        (-LARGEST..=LARGEST).contains(&value).then_some(Self(value))
    }

    pub fn millionths(self) -> i64 {
        self.0
    }

    /// The nearest float. It is only for drawing, since rules never use floats.
    pub fn to_f32(self) -> f32 {
        (self.0 as f64 / UNIT as f64) as f32
    }

    /// The value, if it has no fraction.
    pub fn to_whole(self) -> Option<i32> {
        (self.0 % UNIT == 0).then_some((self.0 / UNIT) as i32)
    }

    /// Reads `text` and says whether places past the sixth had to be rounded away.
    pub(crate) fn read(text: &str) -> Result<(Self, bool), NumberError> {
        let text = text.trim();
        let malformed = || NumberError::Malformed(text.to_owned());
        let too_large = || NumberError::TooLarge(text.to_owned());
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, power)) => (mantissa, power.parse::<i32>().map_err(|_| malformed())?),
            None => (unsigned, 0),
        };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = || whole.bytes().chain(fraction.bytes());
        if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
            return Err(malformed());
        }

        let kept = whole.len() as i64 + i64::from(exponent) + PLACES;
        let mut value = 0_i128;
        let mut rounded = false;
        let mut count = 0;
        for digit in digits().map(|digit| i128::from(digit - b'0')) {
            if count < kept {
                value = value * 10 + digit;
            } else {
                rounded |= digit != 0;
                value += i128::from(count == kept && digit >= 5);
            }
            if value > i128::from(LARGEST) {
                return Err(too_large());
            }
            count += 1;
        }
        // Twenty more zeros put any other value than 0 past the bound.
        value *= 10_i128.pow((kept - count).clamp(0, 20) as u32);
        let signed = if text.starts_with('-') { -value } else { value };
        Ok((
            Self::from_millionths(signed).ok_or_else(too_large)?,
            rounded,
        ))
    }
}

impl From<Amount> for Decimal {
    fn from(amount: Amount) -> Self {
        Self(amount.0)
    }
}

impl From<i32> for Decimal {
    fn from(whole: i32) -> Self {
        Self((i64::from(whole) * UNIT).clamp(-LARGEST, LARGEST))
    }
}

impl TryFrom<Decimal> for Amount {
    type Error = NumberError;

    fn try_from(decimal: Decimal) -> Result<Self, NumberError> {
        if decimal.0 < 0 {
            return Err(NumberError::Negative(decimal.to_string()));
        }
        Ok(Self(decimal.0))
    }
}

impl FromStr for Decimal {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        Ok(Self::read(text)?.0)
    }
}

impl FromStr for Amount {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        text.parse::<Decimal>()?.try_into()
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let (whole, fraction) = (self.0.abs() / UNIT, self.0.abs() % UNIT);
        if fraction == 0 {
            return write!(f, "{sign}{whole}");
        }
        let fraction = format!("{fraction:06}");
        write!(f, "{sign}{whole}.{}", fraction.trim_end_matches('0'))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Decimal::from(*self).fmt(f)
    }
}

impl From<Decimal> for serde_json::Value {
    fn from(decimal: Decimal) -> Self {
        decimal.to_string().parse().map_or(Self::Null, Self::Number)
    }
}

impl From<Amount> for serde_json::Value {
    fn from(amount: Amount) -> Self {
        Decimal::from(amount).into()
    }
}

impl serde::Serialize for Decimal {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::Value::from(*self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Amount {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::Number::deserialize(deserializer)?
            .to_string()
            .parse()
            .map_err(serde::de::Error::custom)
    }
}

impl serde::Serialize for Amount {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Decimal::from(*self).serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn amount(text: &str) -> Amount {
        text.parse().unwrap()
    }

    #[test]
    fn numbers_read_exactly() {
        for (text, expected, rounded) in [
            ("1.10", "1.1", false),
            (" .5 ", "0.5", false),
            ("2e-6", "0.000002", false),
            ("1E9", "1000000000", false),
            ("-3.25", "-3.25", false),
            ("0e999999", "0", false),
            ("0.1234565", "0.123457", true),
            ("0.30000000000000004", "0.3", true),
            ("4e-9", "0", true),
            ("999999999.999999", "999999999.999999", false),
        ] {
            let (value, was_rounded) = Decimal::read(text).unwrap();
            assert_eq!(
                (value.to_string().as_str(), was_rounded),
                (expected, rounded),
                "{text}"
            );
        }
    }

    #[test]
    fn what_is_no_amount_is_refused() {
        for text in [
            "",
            ".",
            "0f",
            "1e",
            "NaN",
            "1.2.3",
            "--1",
            "-1",
            "1000000000.000001",
            "1e400",
        ] {
            assert!(text.parse::<Amount>().is_err(), "{text}");
        }
    }

    #[test]
    fn ten_tenths_leave_nothing() {
        let left = (0..10).fold(Amount::ONE, |left, _| left.saturating_sub(amount("0.1")));
        assert_eq!(left, Amount::ZERO);
    }

    #[test]
    fn counts_costs_and_falls_round_up() {
        assert_eq!(
            ["0", "0.25", "1", "1.10"].map(|text| amount(text).shown()),
            [0, 1, 1, 2]
        );
        assert_eq!(
            amount("0.000001").times_rounding_up(amount("0.1")),
            Some(amount("0.000001"))
        );
        assert_eq!(
            Amount::ONE.over_rounding_up(amount("3")),
            Some(amount("0.333334"))
        );
        assert_eq!(Amount::MAX.times_rounding_up(Amount::MAX), None);
        assert_eq!(Amount::ONE.over_rounding_up(Amount::ZERO), None);
    }
}
