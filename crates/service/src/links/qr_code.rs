//! Drawing a QR code.

use fast_qr::{ECL, QRBuilder, QRCode};
use hoplet_domain::{Invalid, Refusal, limits};

use crate::kernel::Result;

const DEFAULT_PIXELS: u32 = 512;
/// What the standard asks for.
const DEFAULT_MARGIN_MODULES: u32 = 4;
/// The two colours must differ in brightness by this much of 255, or cameras cannot tell them
/// apart.
const LEAST_CONTRAST: u32 = 64;

/// The values are as they were typed.
#[derive(Clone, Debug, Default)]
pub struct QrStyle {
    pub size: Option<i64>,
    pub margin: Option<i64>,
    pub color: Option<String>,
    pub background: Option<String>,
    pub error_correction: Option<String>,
}

pub struct QrCode {
    modules: Box<QRCode>,
    margin: u32,
    pixels: u32,
    color: Colour,
    background: Colour,
}

/// Red, green, blue and opacity.
type Colour = [u8; 4];

impl QrCode {
    /// The code holds the short URL with the mark by which a scan is counted as one.
    pub fn new(short_url: &str, style: &QrStyle) -> Result<Self, Invalid> {
        let level = match style
            .error_correction
            .as_deref()
            .map(str::to_ascii_uppercase)
            .as_deref()
        {
            Some("L") => ECL::L,
            Some("M") | None => ECL::M,
            Some("Q") => ECL::Q,
            Some("H") => ECL::H,
            Some(_) => {
                return Err(Invalid::new(
                    "errorCorrection",
                    Refusal::unknown_choice(&["L", "M", "Q", "H"]),
                ));
            }
        };
        let modules = QRBuilder::new(format!("{short_url}?qr")).ecl(level).build();
        let modules = modules
            .map_err(|_| Invalid::new("errorCorrection", Refusal::ErrorCorrectionTooHigh))?;
        let margin = parse_number("margin", style.margin, 0, limits::QR_MARGIN_MODULES)?
            .unwrap_or(DEFAULT_MARGIN_MODULES);
        let least = 2 * (modules.size as u32 + 2 * margin);
        let pixels =
            parse_number("size", style.size, least, limits::QR_PIXELS)?.unwrap_or(DEFAULT_PIXELS);
        let color = parse_colour("color", style.color.as_deref().unwrap_or("000"))?;
        let background = match style.background.as_deref().unwrap_or("fff") {
            "transparent" => [255, 255, 255, 0],
            typed => parse_colour("background", typed)?,
        };
        // A transparent background counts as white, as the code needs a light surface to be read.
        if brightness(color).abs_diff(brightness(background)) < LEAST_CONTRAST {
            let refusal = if background[3] == 0 {
                Refusal::LightOnDark
            } else {
                Refusal::LowContrast
            };
            return Err(Invalid::new("color", refusal));
        }
        if brightness(color) > brightness(background) {
            return Err(Invalid::new("color", Refusal::LightOnDark));
        }
        Ok(Self {
            modules: Box::new(modules),
            margin,
            pixels,
            color,
            background,
        })
    }

    pub fn svg(&self) -> String {
        let side = self.side();
        let pixels = self.pixels;
        let mut path = String::new();
        for y in 0..side {
            let row: Vec<_> = (0..side).collect();
            // One shape for each run, or hairlines show between its modules.
            for run in row
                .chunk_by(|one, next| self.is_dark(*one, y) == self.is_dark(*next, y))
                .filter(|run| self.is_dark(run[0], y))
            {
                path += &format!("M{} {y}h{1}v1h-{1}z", run[0], run.len());
            }
        }
        let fill = |[red, green, blue, opacity]: Colour| {
            if opacity == 0 {
                "none".into()
            } else {
                format!("#{red:02x}{green:02x}{blue:02x}")
            }
        };
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{pixels}\" height=\"{pixels}\" viewBox=\"0 0 {side} {side}\" \
             shape-rendering=\"crispEdges\"><rect width=\"{side}\" height=\"{side}\" fill=\"{}\"/><path fill=\"{}\" d=\"{path}\"/></svg>\n",
            fill(self.background),
            fill(self.color)
        )
    }

    /// Every module gets the same whole number of pixels, and what is left over goes to the margin.
    pub fn png(&self) -> Vec<u8> {
        let pixels = self.pixels;
        let scale = self.pixels / self.side();
        let module = |pixel: u32| {
            pixel
                .checked_sub((pixels - scale * self.side()) / 2)
                .map_or(u32::MAX, |pixel| pixel / scale)
        };
        let row = |y| {
            let byte = |first| {
                (first..first + 8).fold(0, |byte, x| {
                    byte << 1 | u8::from(self.is_dark(module(x), y))
                })
            };
            Vec::from_iter((0..pixels).step_by(8).map(byte))
        };
        let lines: Vec<_> = (0..pixels).map(module).collect();
        let bits: Vec<u8> = lines
            .chunk_by(PartialEq::eq)
            .flat_map(|same| row(same[0]).repeat(same.len()))
            .collect();

        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, pixels, pixels);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_depth(png::BitDepth::One);
        encoder.set_palette([&self.background[..3], &self.color[..3]].concat());
        encoder.set_trns(vec![self.background[3]]);
        let written = encoder
            .write_header()
            .and_then(|mut image| image.write_image_data(&bits).and(image.finish()));
        written.map_or_else(|_| Vec::new(), |()| file)
    }

    /// Two rows to a line, in black on white whatever the terminal's own colours are.
    pub fn text(&self) -> String {
        let cell = |x, y| {
            [' ', '▄', '▀', '█']
                [2 * usize::from(self.is_dark(x, y)) + usize::from(self.is_dark(x, y + 1))]
        };
        let line = |y| {
            format!(
                "\x1b[38;5;16;48;5;231m{}\x1b[0m\n",
                String::from_iter((0..self.side()).map(|x| cell(x, y)))
            )
        };
        (0..self.side()).step_by(2).map(line).collect()
    }

    /// The side is in modules, and includes the margin.
    fn side(&self) -> u32 {
        self.modules.size as u32 + 2 * self.margin
    }

    fn is_dark(&self, x: u32, y: u32) -> bool {
        let inside = |place: u32| {
            place
                .checked_sub(self.margin)
                .map(|place| place as usize)
                .filter(|place| *place < self.modules.size)
        };
        inside(x)
            .zip(inside(y))
            .is_some_and(|(x, y)| self.modules[y][x].value())
    }
}

fn parse_number(
    field: &str,
    typed: Option<i64>,
    least: u32,
    most: u32,
) -> Result<Option<u32>, Invalid> {
    let parse = |typed| {
        let allowed = u32::try_from(typed)
            .ok()
            .filter(|number| (least..=most).contains(number));
        allowed.ok_or_else(|| {
            Invalid::new(
                field,
                Refusal::OutOfRangeForCode {
                    minimum: least,
                    maximum: most,
                    given: typed,
                },
            )
        })
    };
    typed.map(parse).transpose()
}

fn parse_colour(field: &str, typed: &str) -> Result<Colour, Invalid> {
    let digits: Option<Vec<_>> = typed
        .strip_prefix('#')
        .unwrap_or(typed)
        .chars()
        .map(|digit| Some(digit.to_digit(16)? as u8))
        .collect();
    match digits.as_deref() {
        Some(&[red, green, blue]) => Ok([17 * red, 17 * green, 17 * blue, 255]),
        Some(six @ [_, _, _, _, _, _]) => Ok([
            16 * six[0] + six[1],
            16 * six[2] + six[3],
            16 * six[4] + six[5],
            255,
        ]),
        _ => Err(Invalid::new(field, Refusal::NotAColor)),
    }
}

fn brightness([red, green, blue, _]: Colour) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue)) / 1_000
}
