//! The real window, under Xvfb and a window manager, driven with xdotool.

#![cfg(target_os = "linux")]

mod desktop;
mod input;
mod mods;
mod planetarium;
