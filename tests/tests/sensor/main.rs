//! The sensor on a real device, judged against closed forms.

mod blur;
mod exposure;
mod glare;
mod response;
mod rig;
mod safety;
mod whole_frame;
