//! The settings, indexed by place.

use perception_core::Box3;

use crate::geometry::{Polygon, Segment};
use crate::index::Index;
use crate::{Error, Settings};

#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub settings: Settings,
    pub zones: Index,
    pub lines: Index,
    exclusions: Index,
}

impl Site {
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        Ok(Self {
            zones: Index::new(settings.zones.iter().map(|zone| &zone.polygon)),
            lines: Index::new(settings.lines.iter().map(|line| [line.from, line.to])),
            exclusions: Index::new(settings.exclusions.iter().map(|area| &area.polygon)),
            settings,
        })
    }

    pub fn excludes(&self, shape: &Box3) -> bool {
        let place = shape.center.xy().into();
        let mut excluded = false;
        self.exclusions.near(Segment(place, place), |index| {
            let area = &self.settings.exclusions[index];
            excluded |=
                area.height.is_none_or(|[low, high]| (low..=high).contains(&shape.center.z))
                    && Polygon(&area.polygon).contains(place);
        });
        excluded
    }
}
