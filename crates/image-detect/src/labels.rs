use perception_core::Class;

/// The class of each of a network's labels. A label without one is not reported.
#[derive(Clone, Debug, PartialEq)]
pub enum Labels {
    /// COCO's 80 classes in their order, with "person" at this label.
    Coco {
        /// 0, or 1 where label 0 is the background.
        first: usize,
    },
    /// COCO's category ids, from 1 to 90 with gaps.
    CocoIds,
    /// A class for each label from 0.
    Own(Vec<Class>),
}

impl Labels {
    /// The class of `label`. Of COCO's, a bicycle or motorcycle is a `Cyclist` that lacks its rider.
    pub fn class(&self, label: usize) -> Option<Class> {
        let position = match self {
            Self::Own(classes) => return classes.get(label).cloned(),
            Self::Coco { first } => label.checked_sub(*first)?,
            // Id 12 is the only unused one before the animals.
            Self::CocoIds => label.checked_sub(if label < 12 { 1 } else { 2 })?,
        };
        match position {
            0 => Some(Class::Pedestrian),
            1 | 3 => Some(Class::Cyclist),
            2 | 5 | 7 => Some(Class::Car),
            15..=23 => Some(Class::Animal),
            _ => None,
        }
    }
}
