//! The Solar System: where its bodies are, and how they are drawn.

mod air;
mod drawing;
mod ephemeris;
mod studio;
mod terrain;
