//! Planets, moons and suns.
