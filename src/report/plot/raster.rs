//! Matrices as PNG images inside SVG, where a rectangle for each entry would be far too much.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};
use ndarray::Array2;

/// Red, green, blue and opacity, for each value that a pixel can have.
pub(crate) type Palette = Vec<[u8; 4]>;

/// An image with a pixel for each entry, stretched to `[width, height]`. It must not be empty.
pub(super) fn image(pixels: &Array2<u8>, palette: &Palette, [width, height]: [f64; 2]) -> Markup {
    let png = encode(pixels, palette).expect("the image is not empty, and goes to memory");
    html! {
        image width=(width) height=(height) preserveAspectRatio="none"
            style="image-rendering:pixelated"
            href={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) } {}
    }
}

fn encode(pixels: &Array2<u8>, palette: &Palette) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, pixels.ncols() as u32, pixels.nrows() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.iter().flat_map(|entry| &entry[..3]).copied().collect::<Vec<_>>());
    encoder.set_trns(palette.iter().map(|entry| entry[3]).collect::<Vec<_>>());
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.iter().copied().collect::<Vec<_>>())?;
    writer.finish()?;
    Ok(file)
}
