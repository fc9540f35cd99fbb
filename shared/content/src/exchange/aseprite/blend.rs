//! Blend modes. The mixes are those of the W3C's compositing rules, rounded to bytes at the steps where Aseprite rounds.

use aseprite_loader::binary::blend_mode::BlendMode;

use crate::Color;

type Rgb = [f64; 3];

/// A product in which 255 stands for 1. Either factor may be negative.
fn times(a: i32, b: i32) -> i32 {
    let product = a * b + 128;
    (product + (product >> 8)) >> 8
}

/// A quotient in which 255 stands for 1, and is the most.
fn over(a: i32, b: i32) -> i32 {
    match a {
        0 => 0,
        _ if a >= b => 255,
        _ => (a * 255 + b / 2) / b,
    }
}

pub(super) fn blend(mode: BlendMode, below: Color, above: Color, opacity: u8) -> Color {
    let [below, above] = [below, above].map(|color| color.0.map(i32::from));
    let alpha = times(above[3], opacity.into());
    if below[3] == 0 {
        return Color([above[0], above[1], above[2], alpha].map(|channel| channel as u8));
    }
    let total = alpha + below[3] - times(below[3], alpha);
    let mixed = mix(
        mode,
        [below[0], below[1], below[2]],
        [above[0], above[1], above[2]],
    );
    Color(std::array::from_fn(|channel| {
        if channel == 3 {
            return total as u8;
        }
        let laid = |value: i32| below[channel] + (value - below[channel]) * alpha / total;
        let towards_mix = |from: i32, share: i32| from + times(laid(mixed[channel]) - from, share);
        // The mode counts for less where there is less below to mix with.
        towards_mix(
            towards_mix(laid(above[channel]), below[3]),
            times(below[3], alpha),
        ) as u8
    }))
}

fn mix(mode: BlendMode, below: [i32; 3], above: [i32; 3]) -> [i32; 3] {
    let each = |mix: fn(i32, i32) -> i32| {
        std::array::from_fn(|channel| mix(below[channel], above[channel]))
    };
    let [under, upper] =
        [below, above].map(|color| color.map(|channel| f64::from(channel) / 255.0));
    let lit_as = |color: Rgb, model: Rgb| {
        with_luminosity(color, luminosity(model)).map(|channel| (255.0 * channel) as i32)
    };
    match mode {
        BlendMode::Normal | BlendMode::Unknown(_) => above,
        BlendMode::Multiply => each(times),
        BlendMode::Screen => each(screen),
        BlendMode::Overlay => each(|below, above| hard_light(above, below)),
        BlendMode::Darken => each(i32::min),
        BlendMode::Lighten => each(i32::max),
        BlendMode::ColorDodge => each(|below, above| over(below, 255 - above)),
        BlendMode::ColorBurn => each(|below, above| 255 - over(255 - below, above)),
        BlendMode::HardLight => each(hard_light),
        BlendMode::SoftLight => each(soft_light),
        BlendMode::Difference => each(|below, above| (below - above).abs()),
        BlendMode::Exclusion => each(|below, above| below + above - 2 * times(below, above)),
        BlendMode::Addition => each(|below, above| (below + above).min(255)),
        BlendMode::Subtract => each(|below, above| (below - above).max(0)),
        BlendMode::Divide => each(over),
        BlendMode::Hue => lit_as(saturated_as(upper, under), under),
        BlendMode::Saturation => lit_as(saturated_as(under, upper), under),
        BlendMode::Color => lit_as(upper, under),
        BlendMode::Luminosity => lit_as(under, upper),
    }
}

fn screen(below: i32, above: i32) -> i32 {
    below + above - times(below, above)
}

fn hard_light(below: i32, above: i32) -> i32 {
    if above < 128 {
        times(below, 2 * above)
    } else {
        screen(below, 2 * above - 255)
    }
}

fn soft_light(below: i32, above: i32) -> i32 {
    let [below, above] = [below, above].map(|channel| f64::from(channel) / 255.0);
    let room = if above <= 0.5 {
        below * (1.0 - below)
    } else if below <= 0.25 {
        ((16.0 * below - 12.0) * below + 4.0) * below - below
    } else {
        below.sqrt() - below
    };
    ((below + (2.0 * above - 1.0) * room) * 255.0).round() as i32
}

fn luminosity([red, green, blue]: Rgb) -> f64 {
    0.3 * red + 0.59 * green + 0.11 * blue
}

/// The lowest and the highest channel.
fn extremes([red, green, blue]: Rgb) -> (f64, f64) {
    (red.min(green).min(blue), red.max(green).max(blue))
}

fn saturated_as(color: Rgb, model: Rgb) -> Rgb {
    let ((low, high), (model_low, model_high)) = (extremes(color), extremes(model));
    color.map(|channel| {
        if high > low {
            (channel - low) * (model_high - model_low) / (high - low)
        } else {
            0.0
        }
    })
}

/// A channel that would leave its range draws all three towards grey.
fn with_luminosity(color: Rgb, wanted: f64) -> Rgb {
    let shift = wanted - luminosity(color);
    let mut color = color.map(|channel| channel + shift);
    let (grey, (low, high)) = (luminosity(color), extremes(color));
    if low < 0.0 {
        color = color.map(|channel| grey + (channel - grey) * grey / (grey - low));
    }
    if high > 1.0 {
        color = color.map(|channel| grey + (channel - grey) * (1.0 - grey) / (high - grey));
    }
    color
}
