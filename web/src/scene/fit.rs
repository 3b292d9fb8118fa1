//! Chooses how far to fold a view, so that all of it fits the screen at a size that can be read.

use super::bundle::{Bundles, MIN_WIDTH, Survey};
use super::camera::fit_scale;
use super::card::MIN_SIZE;
use super::drawing::Drawing;
use super::origins::Starts;
use super::{Density, Scene, Scope, dependencies, order, why};
use crate::Shared;
use crate::layout::{Direction, Point, Size};
use crate::model::fold::{Folder, Folding, Folds, Level};
use crate::model::index::ResourceId;
use crate::model::selection::Target;
use crate::model::state::View;

/// A screen narrower than this is taken for a phone's, which is held closer and has finer pixels.
pub const PHONE_WIDTH: f64 = 500.0;
/// No screen has room for more cards than this.
const MAX_CARDS: usize = 150;
/// With more units than this, those of one type are stacked before any are bundled.
const MAX_UNITS_TO_BUNDLE: usize = 500;
/// The most layers, and the most cards in one, that bundling starts from.
const MAX_SIDE: usize = 16;
/// A drawing runs left to right unless that is smaller than this and the other way clearly larger.
const COMFORTABLE_SCALE: f64 = 0.95;
const CLEARLY_LARGER: f64 = 1.1;

/// The smallest scale at which a view opens: a card's title is then 10 pixels high, or 9 on a phone.
pub(super) fn readable_scale(room: Size) -> f64 {
    if room.width < PHONE_WIDTH { 0.72 } else { 0.8 }
}

/// A scene with its drawing.
#[derive(Clone, PartialEq)]
pub struct Drawn {
    pub scene: Shared<Scene>,
    pub drawing: Shared<Drawing>,
}

impl Drawn {
    pub fn nothing() -> Self {
        Self::new(Scene::default(), Direction::Right)
    }

    fn new(scene: Scene, direction: Direction) -> Self {
        Self { drawing: Shared::new(Drawing::new(&scene, direction)), scene: Shared::new(scene) }
    }
}

/// What a view shows, however it is folded.
struct Cast {
    view: View,
    shown: Vec<bool>,
    starts: Starts,
    /// The resource that the viewer opens on.
    lead: Option<ResourceId>,
    room: Size,
    /// The direction that the user has asked for.
    wanted: Option<Direction>,
}

/// How a view is folded before the user unfolds or selects anything. Doing so does not change it,
/// or opening one thing would close others.
pub struct Fit {
    cast: Cast,
    choice: Choice,
}

struct Choice {
    level: Level,
    bundles: Option<Bundles>,
    drawn: Drawn,
}

impl Fit {
    pub fn new(view: View, scope: &Scope, room: Size, wanted: Option<Direction>) -> Self {
        let (index, scope) =
            (scope.index, &Scope { folds: &Folds::default(), pinned: None, ..*scope });
        let shown = match view {
            View::Why => why::shown(scope),
            View::Order => scope.matching_changes(),
            View::Dependencies => index.with_neighbours(scope.matches),
        };
        let starts = if view == View::Why { Starts::new(scope, &shown) } else { Starts::default() };
        let lead = Target::opening(index).and_then(|it| it.resources(index).first().copied());
        let cast = Cast { view, shown, starts, lead, room, wanted };
        let choice = cast.folded(scope).unwrap_or_else(|| cast.bundled(scope));
        Self { cast, choice }
    }

    /// The view with what the user has unfolded and selected. The selected resource always comes
    /// out of a bundle, and out of a stack if there is room.
    pub fn drawn(&self, scope: &Scope) -> Drawn {
        let (Self { cast, choice }, is_untouched) = (self, *scope.folds == Folds::default());
        if is_untouched && scope.pinned.is_none() {
            return choice.drawn.clone();
        }
        let (level, bundles, density) = match scope.folds.all_open {
            true => (Level::NONE, None, Density::Roomy),
            false => (choice.level, choice.bundles.as_ref(), choice.drawn.scene.density),
        };
        let draw = |unstacked: Option<ResourceId>| {
            let folding = cast.fold(scope, level, unstacked, usize::MAX).unwrap_or_default();
            let mut draft = cast.draft(scope, folding);
            if let Some(bundles) = bundles {
                draft = bundles.apply(scope, &draft);
            }
            Drawn::new(draft.finished(scope.index, density), choice.drawn.drawing.layout.direction)
        };
        let drawn = draw(scope.pinned);
        if is_untouched && !cast.fits(&drawn) { draw(None) } else { drawn }
    }
}

impl Cast {
    /// `None` if that takes more than `limit` units.
    fn fold(
        &self,
        scope: &Scope,
        level: Level,
        pinned: Option<ResourceId>,
        limit: usize,
    ) -> Option<Folding> {
        let lead = self.lead.filter(|_| level.hides_names());
        let pinned: Vec<ResourceId> = pinned.into_iter().chain(lead).collect();
        let Scope { index, folds, .. } = *scope;
        Folder { index, shown: &self.shown, folds, pinned: &pinned, level }.within(limit)
    }

    fn draft(&self, scope: &Scope, folding: Folding) -> Scene {
        match self.view {
            View::Why => why::draft(scope, folding, &self.shown, &self.starts),
            View::Order => order::draft(scope, &folding),
            View::Dependencies => dependencies::draft(scope, folding),
        }
    }

    fn scale(&self, drawn: &Drawn) -> f64 {
        fit_scale(drawn.drawing.bounds, self.room)
    }

    fn fits(&self, drawn: &Drawn) -> bool {
        self.scale(drawn) >= readable_scale(self.room)
    }

    fn tight(&self) -> Density {
        if self.room.width < PHONE_WIDTH { Density::Narrow } else { Density::Compact }
    }

    /// The levels past which cards are bundled, from the gentlest.
    fn last_level(&self) -> Level {
        match self.view {
            View::Dependencies => Level::ALL_INSTANCES.closed_from(1),
            View::Why | View::Order => Level::ALL_INSTANCES,
        }
    }

    /// The gentlest folding by instance and module that fits, if one does.
    fn folded(&self, scope: &Scope) -> Option<Choice> {
        let (roomy, tight) = (Density::Roomy, self.tight());
        let mut attempts = vec![
            (Level::MANY_INSTANCES, vec![roomy]),
            (Level::MANY_LOOKALIKES, vec![roomy]),
            (Level::ALL_INSTANCES, vec![roomy, tight]),
        ];
        if self.last_level() != Level::ALL_INSTANCES {
            attempts.push((self.last_level(), vec![tight]));
        }
        attempts.into_iter().find_map(|(level, densities)| {
            let draft = self.draft(scope, self.fold(scope, level, None, MAX_CARDS)?);
            let densities = densities.into_iter().filter(|_| draft.cards().count() <= MAX_CARDS);
            let mut all = densities.map(|it| self.turned(draft.clone().finished(scope.index, it)));
            Some(Choice { level, bundles: None, drawn: all.find(|drawn| self.fits(drawn))? })
        })
    }

    /// The scene in the direction that suits it.
    fn turned(&self, scene: Scene) -> Drawn {
        let first = Drawn::new(scene, self.wanted.unwrap_or(Direction::Right));
        if self.wanted.is_some() || self.scale(&first) >= COMFORTABLE_SCALE {
            return first;
        }
        let drawing = Shared::new(Drawing::new(&first.scene, Direction::Down));
        let down = Drawn { drawing, ..first.clone() };
        let margin = if self.fits(&first) { CLEARLY_LARGER } else { 1.0 };
        if self.scale(&down) > self.scale(&first) * margin { down } else { first }
    }

    /// The bundling that shows most, in either direction.
    fn bundled(&self, scope: &Scope) -> Choice {
        let mut level = self.last_level();
        let folding = self.fold(scope, level, None, MAX_UNITS_TO_BUNDLE).or_else(|| {
            level = level.by_type();
            self.fold(scope, level, None, usize::MAX)
        });
        let draft = self.draft(scope, folding.unwrap_or_default());
        let survey = Survey::new(scope.index, &draft);
        let choice = |direction| {
            let (bundles, drawn) = self.squeezed(scope, &draft, &survey, direction);
            Choice { level, bundles: Some(bundles), drawn }
        };
        let worth = |Choice { drawn, .. }: &Choice| match self.fits(drawn) {
            true => drawn.scene.cards().count() as f64,
            false => self.scale(drawn),
        };
        let first = choice(self.wanted.unwrap_or(Direction::Right));
        let down = self.wanted.is_none().then(|| choice(Direction::Down));
        down.filter(|down| worth(down) > worth(&first)).unwrap_or(first)
    }

    /// Starts from more layers and cards than can fit, and takes away from whichever side is too long.
    fn squeezed(
        &self,
        scope: &Scope,
        draft: &Scene,
        survey: &Survey,
        direction: Direction,
    ) -> (Bundles, Drawn) {
        let sides = |width, height| direction.along_and_across(Point { x: width, y: height });
        let scale = readable_scale(self.room);
        let (length, breadth) = sides(self.room.width / scale, self.room.height / scale);
        let least = sides(MIN_SIZE.width + 20.0, MIN_SIZE.height + 20.0);
        let mut depth = ((length / least.0) as usize).min(survey.layers.len()).clamp(1, MAX_SIDE);
        let mut width = ((breadth / least.1) as usize).clamp(MIN_WIDTH, MAX_SIDE);
        loop {
            let bundles = Bundles::new(scope, draft, survey, depth, width);
            let scene = bundles.apply(scope, draft).finished(scope.index, self.tight());
            let drawn = Drawn::new(scene, direction);
            let (along, across) = sides(drawn.drawing.bounds.width, drawn.drawing.bounds.height);
            if across > breadth && width > MIN_WIDTH {
                width -= 1;
            } else if (along > length || across > breadth) && depth > 1 {
                depth -= 1;
            } else {
                return (bundles, drawn);
            }
        }
    }
}
