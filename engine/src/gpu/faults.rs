//! Failures of the device and the display, made to happen on purpose so that they can be tested.
//!
//! Each only changes what Vulkan is heard to answer. No real device is harmed.

use std::str::FromStr;
use std::sync::{Arc, Mutex};

use crate::files::suggest;

/// Something that can go wrong, and the kind of call at which it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// At acquiring an image: the chain no longer fits the window.
    AcquireOutOfDate,
    /// At acquiring an image: it comes, but the chain should be made again.
    AcquireSuboptimal,
    /// At presenting: the chain no longer fits the window.
    PresentOutOfDate,
    /// At presenting: it is shown, but the chain should be made again.
    PresentSuboptimal,
    /// At making a chain: the surface has no size of its own, as on Wayland.
    UndefinedExtent,
    /// At asking a device about a window: it cannot present there.
    CannotPresent,
    /// At listing devices: a discrete one that cannot present comes first.
    HeadlessGpuFirst,
    /// At a submission: the device is lost, for good.
    DeviceLost,
    /// At an allocation: there is no memory for it.
    OutOfMemory,
    /// At a submission: the program has a bug.
    Panic,
}

impl Fault {
    const NAMES: [(&str, Self); 10] = [
        ("acquire-out-of-date", Self::AcquireOutOfDate),
        ("acquire-suboptimal", Self::AcquireSuboptimal),
        ("present-out-of-date", Self::PresentOutOfDate),
        ("present-suboptimal", Self::PresentSuboptimal),
        ("undefined-extent", Self::UndefinedExtent),
        ("cannot-present", Self::CannotPresent),
        ("headless-gpu-first", Self::HeadlessGpuFirst),
        ("device-lost", Self::DeviceLost),
        ("out-of-memory", Self::OutOfMemory),
        ("panic", Self::Panic),
    ];
}

/// The faults that are to happen. Clones share them, so a device opened anew goes on counting.
#[derive(Clone, Debug, Default)]
pub struct Faults(Arc<Mutex<Vec<Planned>>>);

#[derive(Debug)]
struct Planned {
    fault: Fault,
    calls_to_spare: u64,
    repeats: bool,
}

impl Faults {
    /// Makes a fault happen once, after this many more calls of its kind have gone well.
    pub fn once(&self, fault: Fault, calls_to_spare: u64) {
        self.0.lock().unwrap().push(Planned { fault, calls_to_spare, repeats: false });
    }

    /// Whether any that happens once is still to come.
    pub fn is_pending(&self) -> bool {
        self.0.lock().unwrap().iter().any(|planned| !planned.repeats)
    }

    /// Counts a call, and says whether the fault happens at it.
    pub(super) fn strikes(&self, fault: Fault) -> bool {
        let mut strikes = false;
        self.0.lock().unwrap().retain_mut(|planned| {
            let is_due = planned.fault == fault && planned.calls_to_spare == 0;
            planned.calls_to_spare -= u64::from(planned.fault == fault && !is_due);
            strikes |= is_due;
            planned.repeats || !is_due
        });
        if strikes {
            tracing::warn!("injected fault: {fault:?}");
        }
        strikes
    }
}

/// Reads a list such as `device-lost@30,undefined-extent`. `NAME@N` happens at the Nth call of its
/// kind, `NAME@N..` at every call from that one, and `NAME` at every call.
impl FromStr for Faults {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let planned = |text: &str| {
            let (name, when) = text.trim().split_once('@').unwrap_or((text.trim(), "1.."));
            let known = Fault::NAMES.iter().find(|(known, _)| *known == name);
            let (_, fault) = known.ok_or_else(|| suggest(name, Fault::NAMES.map(|it| it.0)))?;
            let call = when.trim_end_matches("..").parse::<u64>().ok();
            let calls_to_spare = call.and_then(|call| call.checked_sub(1));
            let calls_to_spare =
                calls_to_spare.ok_or("Count calls from 1, as in device-lost@30.")?;
            Ok(Planned { fault: *fault, calls_to_spare, repeats: when.ends_with("..") })
        };
        let planned: Result<_, String> = list.split(',').map(planned).collect();
        Ok(Self(Arc::new(Mutex::new(planned?))))
    }
}
