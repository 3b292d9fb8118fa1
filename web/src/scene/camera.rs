//! Which part of a drawing is on screen.

use super::drawing::MARGIN;
use crate::layout::{Point, Rect, Size};

/// Below this scale a card's text cannot be read.
const LEGIBLE_SCALE: f64 = 0.6;
const MAX_SCALE: f64 = 2.5;
const MAX_FIT_SCALE: f64 = 1.15;
/// The scale at which a drawing that is too large to fit opens.
const OPENING_SCALE: f64 = 0.8;
const REVEAL_MARGIN: f64 = 28.0;
/// The window moves in strides of about this many screen pixels, so most pans draw nothing new.
const WINDOW_STRIDE: f64 = 300.0;

/// A point of the drawing is on screen at `point * scale + offset`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub offset: Point,
    pub scale: f64,
}

pub fn fit_scale(bounds: Rect, viewport: Size) -> f64 {
    (viewport.width / bounds.width).min(viewport.height / bounds.height).min(MAX_FIT_SCALE)
}

impl Camera {
    pub fn centred(on: Point, scale: f64, viewport: Size) -> Self {
        let x = viewport.width / 2.0 - on.x * scale;
        Self { offset: Point { x, y: viewport.height / 2.0 - on.y * scale }, scale }
    }

    pub fn fit(bounds: Rect, viewport: Size) -> Self {
        Self::centred(bounds.centre(), fit_scale(bounds, viewport), viewport)
    }

    /// The whole drawing if it can be read that way, or else the part around `focus`.
    pub fn opening(bounds: Rect, viewport: Size, focus: Option<Rect>) -> Self {
        if fit_scale(bounds, viewport) >= LEGIBLE_SCALE {
            return Self::fit(bounds, viewport);
        }
        let wanted = focus.map_or(Point { x: bounds.x, y: bounds.y }, Rect::centre);
        let within = |wanted: f64, start: f64, length: f64, screen: f64| {
            let half = (screen / OPENING_SCALE).min(length) / 2.0;
            wanted.max(start + half).min(start + length - half)
        };
        let x = within(wanted.x, bounds.x, bounds.width, viewport.width);
        let y = within(wanted.y, bounds.y, bounds.height, viewport.height);
        Self::centred(Point { x, y }, OPENING_SCALE, viewport)
    }

    pub fn panned(self, x: f64, y: f64) -> Self {
        Self { offset: Point { x: self.offset.x + x, y: self.offset.y + y }, ..self }
    }

    /// Zooms so that the screen point `around` stays where it is.
    pub fn zoomed(self, factor: f64, around: Point, min_scale: f64) -> Self {
        let scale = (self.scale * factor).min(MAX_SCALE).max(min_scale);
        let kept = |around: f64, offset: f64| around - (around - offset) * scale / self.scale;
        let offset = Point { x: kept(around.x, self.offset.x), y: kept(around.y, self.offset.y) };
        Self { offset, scale }
    }

    /// Pans no further than it takes to bring `rect` on screen.
    pub fn revealing(self, rect: Rect, viewport: Size) -> Self {
        let shift = |start: f64, length: f64, offset: f64, screen: f64| {
            let (low, high) = (start * self.scale + offset, (start + length) * self.scale + offset);
            match (low < 0.0, high > screen) {
                (true, _) => REVEAL_MARGIN - low,
                (_, true) => screen - REVEAL_MARGIN - high,
                _ => 0.0,
            }
        };
        self.panned(
            shift(rect.x, rect.width, self.offset.x, viewport.width),
            shift(rect.y, rect.height, self.offset.y, viewport.height),
        )
    }

    /// The part of the drawing that is on screen.
    pub fn sight(self, viewport: Size) -> Rect {
        Rect {
            x: -self.offset.x / self.scale,
            y: -self.offset.y / self.scale,
            width: viewport.width / self.scale,
            height: viewport.height / self.scale,
        }
    }

    /// Whether nothing but the drawing's margin is off screen.
    pub fn shows_all(self, bounds: Rect, viewport: Size) -> bool {
        self.sight(viewport).grown(MARGIN).holds(bounds)
    }

    /// The part of the drawing worth drawing: what is on screen, and a margin.
    pub fn window(self, viewport: Size) -> Rect {
        let stride = WINDOW_STRIDE / self.scale.log2().floor().exp2();
        let corner = |x: f64, y: f64, round: fn(f64) -> f64| Point {
            x: round((x - self.offset.x) / self.scale / stride) * stride,
            y: round((y - self.offset.y) / self.scale / stride) * stride,
        };
        Rect::between(
            corner(0.0, 0.0, f64::floor),
            corner(viewport.width, viewport.height, f64::ceil),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Size = Size { width: 800.0, height: 600.0 };
    const LONG: Rect = Rect { x: 0.0, y: 0.0, width: 100_000.0, height: 300.0 };
    const FAR: Rect = Rect { x: 70_000.0, y: 100.0, width: 200.0, height: 50.0 };

    fn shows(camera: Camera, rect: Rect) -> bool {
        let left = rect.x * camera.scale + camera.offset.x;
        left >= 0.0 && left + rect.width * camera.scale <= SCREEN.width
    }

    #[test]
    fn a_large_drawing_opens_readable_at_its_focus() {
        let camera = Camera::opening(LONG, SCREEN, Some(FAR));
        assert!(camera.scale >= LEGIBLE_SCALE && shows(camera, FAR));
        let window = camera.window(SCREEN);
        assert!(window.touches(FAR) && window.width < 3_000.0);
    }

    #[test]
    fn revealing_moves_only_for_what_is_off_screen() {
        let camera = Camera::opening(LONG, SCREEN, None).revealing(FAR, SCREEN);
        assert!(shows(camera, FAR));
        assert_eq!(camera.revealing(FAR, SCREEN), camera);
    }

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let camera = Camera { offset: Point { x: 10.0, y: 20.0 }, scale: 1.0 };
        let zoomed = camera.zoomed(2.0, Point { x: 110.0, y: 20.0 }, 0.1);
        assert_eq!(zoomed, Camera { offset: Point { x: -90.0, y: 20.0 }, scale: 2.0 });
    }
}
