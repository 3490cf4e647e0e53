//! Star names as people type them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// Each letter, its name, and the abbreviations that catalogues use beside its first three letters.
const GREEK: &str = "α alpha alf,β beta,γ gamma,δ delta,ε epsilon,ζ zeta,η eta,θ theta tet,\
    ι iota,κ kappa,λ lambda,μ mu,ν nu,ξ xi ksi,ο omicron,π pi,ρ rho,σ sigma,τ tau,υ upsilon,\
    φ phi,χ chi,ψ psi,ω omega";

/// The IAU's abbreviation and genitive of each constellation.
const CONSTELLATIONS: &str = "And Andromedae,Ant Antliae,Aps Apodis,Aqr Aquarii,Aql Aquilae,\
    Ara Arae,Ari Arietis,Aur Aurigae,Boo Bootis,Cae Caeli,Cam Camelopardalis,Cnc Cancri,\
    CVn Canum Venaticorum,CMa Canis Majoris,CMi Canis Minoris,Cap Capricorni,Car Carinae,\
    Cas Cassiopeiae,Cen Centauri,Cep Cephei,Cet Ceti,Cha Chamaeleontis,Cir Circini,Col Columbae,\
    Com Comae Berenices,CrA Coronae Australis,CrB Coronae Borealis,Crv Corvi,Crt Crateris,\
    Cru Crucis,Cyg Cygni,Del Delphini,Dor Doradus,Dra Draconis,Equ Equulei,Eri Eridani,\
    For Fornacis,Gem Geminorum,Gru Gruis,Her Herculis,Hor Horologii,Hya Hydrae,Hyi Hydri,\
    Ind Indi,Lac Lacertae,Leo Leonis,LMi Leonis Minoris,Lep Leporis,Lib Librae,Lup Lupi,\
    Lyn Lyncis,Lyr Lyrae,Men Mensae,Mic Microscopii,Mon Monocerotis,Mus Muscae,Nor Normae,\
    Oct Octantis,Oph Ophiuchi,Ori Orionis,Pav Pavonis,Peg Pegasi,Per Persei,Phe Phoenicis,\
    Pic Pictoris,Psc Piscium,PsA Piscis Austrini,Pup Puppis,Pyx Pyxidis,Ret Reticuli,\
    Sge Sagittae,Sgr Sagittarii,Sco Scorpii,Scl Sculptoris,Sct Scuti,Ser Serpentis,\
    Sex Sextantis,Tau Tauri,Tel Telescopii,Tri Trianguli,TrA Trianguli Australis,Tuc Tucanae,\
    UMa Ursae Majoris,UMi Ursae Minoris,Vel Velorum,Vir Virginis,Vol Volantis,Vul Vulpeculae";

/// The first character of each group stands for the rest.
const PLAIN_FORMS: &str =
    "aàáâãäåā cç eèéêëē iìíîïī nñ oòóôõöøō uùúûüū yý 1¹ 2² 3³ 4⁴ 5⁵ 6⁶ 7⁷ 8⁸ 9⁹ μµ φϕ θϑ εϵ";

static GREEK_BY_NAME: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    let mut letters = FxHashMap::default();
    for (letter, names) in GREEK.split(',').filter_map(|entry| entry.split_once(' ')) {
        for name in names.split(' ') {
            letters.extend([name, &name[..name.len().min(3)]].map(|name| (name, letter)));
        }
    }
    letters
});

static ABBREVIATION_BY_NAME: LazyLock<FxHashMap<String, String>> = LazyLock::new(|| {
    let entries = CONSTELLATIONS.split(',').filter_map(|entry| entry.split_once(' '));
    let names = entries.flat_map(|(short, genitive)| [(short, short), (genitive, short)]);
    names.map(|(name, short)| (words(name).concat(), short.to_lowercase())).collect()
});

static GENITIVE_BY_ABBREVIATION: LazyLock<FxHashMap<String, Vec<String>>> = LazyLock::new(|| {
    let entries = CONSTELLATIONS.split(',').filter_map(|entry| entry.split_once(' '));
    entries.map(|(short, genitive)| (short.to_lowercase(), words(genitive))).collect()
});

/// The Greek letter that a word such as `Alp` or `alpha` names.
pub fn greek_letter(word: &str) -> Option<&'static str> {
    GREEK_BY_NAME.get(word.to_lowercase().as_str()).copied()
}

/// What all spellings of a name share: `Alpha¹ Centauri` and `α1 Cen` both give `α1cen`.
///
/// Catalogue files are sorted by this, so a change here is a change of their format.
pub(crate) fn search_key(name: &str) -> String {
    let mut words = words(name);
    let Some(first) = words.first_mut() else { return String::new() };
    if matches!(first.as_str(), "gl" | "gliese") {
        *first = "gj".into();
    }
    // The constellation follows a letter or number and its index, and may have two words.
    let spans = [1..3, 2..4, 1..2, 2..3].into_iter();
    let constellation = spans
        .filter_map(|span| {
            Some((ABBREVIATION_BY_NAME.get(&words.get(span.clone())?.concat())?, span))
        })
        .next();
    if let Some((abbreviation, span)) = constellation {
        words.splice(span, [abbreviation.clone()]);
        if let Some(letter) = greek_letter(&words[0]) {
            words[0] = letter.into();
        }
    }
    words.concat()
}

/// A name's words in Latin letters, none abbreviated: `α¹ Cen` is `alpha`, `1`, `centauri`.
pub(crate) fn spelled_out(name: &str) -> Vec<String> {
    let mut latin = String::new();
    for letter in name.chars().flat_map(char::to_lowercase).map(plain) {
        let greek = || GREEK.split(',').find(|entry| entry.starts_with(letter))?.split(' ').nth(1);
        match (!letter.is_ascii()).then(greek).flatten() {
            Some(word) => latin.extend([" ", word, " "]),
            None => latin += deunicode::deunicode_char(letter).unwrap_or(" "),
        }
    }
    let words = words(&latin.replace('\'', "")).into_iter().enumerate();
    words
        .flat_map(|(place, word)| match GENITIVE_BY_ABBREVIATION.get(&word) {
            Some(genitive) if place > 0 => genitive.clone(),
            _ => vec![word],
        })
        .collect()
}

/// Runs of letters or of digits, in plain lower case.
pub(super) fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut was_digit = None;
    for character in text.chars().flat_map(char::to_lowercase).map(plain) {
        let is_digit = character.is_alphanumeric().then(|| character.is_ascii_digit());
        match words.last_mut() {
            _ if is_digit.is_none() => {}
            Some(word) if is_digit == was_digit => word.push(character),
            // Two numbers stay apart: GJ 4.1 is not GJ 41.
            Some(word)
                if is_digit == Some(true) && word.ends_with(|c: char| c.is_ascii_digit()) =>
            {
                word.extend(['.', character]);
            }
            _ => words.push(character.into()),
        }
        was_digit = is_digit;
    }
    words
}

fn plain(character: char) -> char {
    if character.is_ascii() {
        return character;
    }
    let group = PLAIN_FORMS.split(' ').find(|group| group.contains(character));
    group.and_then(|group| group.chars().next()).unwrap_or(character)
}

/// Lower is better as a title: proper names, then Bayer's letters, Flamsteed's numbers, the rest.
pub(crate) fn rank(name: &str) -> u8 {
    let words = words(name);
    let in_constellation = words.iter().skip(1).any(|word| ABBREVIATION_BY_NAME.contains_key(word));
    match name.chars().next() {
        Some('α'..='ω') => 1,
        Some('0'..='9') if in_constellation => 2,
        _ if name.contains(|c: char| c.is_ascii_digit()) => 4,
        _ if in_constellation => 3,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        for spellings in [
            &["α Cen", "alpha cen", "Alpha Centauri", "ALF CEN", " alp  Cen ", "α-Cen"][..],
            &["α1 Cen", "Alpha-1 Centauri", "α¹ Cen", "Alp1Cen"],
            &["τ Cet", "Tau Ceti", "tau cet"],
            &["η Tau", "eta tau", "Eta Tauri"],
            &["α CMa", "alpha canis majoris"],
            &["β TrA", "Beta Trianguli Australis"],
            &["61 Cyg B", "61 Cygni B"],
            &["Bélénos", "belenos"],
            &["Barnard's Star", "barnards star"],
            &["GJ 559A", "Gliese 559 A", "Gl 559A"],
        ] {
            for spelling in spellings {
                assert_eq!(search_key(spelling), search_key(spellings[0]), "{spelling}");
            }
        }
    }

    #[test]
    fn different_names_keep_different_keys() {
        for (one, other) in [("GJ 4.1", "GJ 41"), ("β Tri", "β TrA"), ("TYC 1-23-1", "TYC 12-3-1")]
        {
            assert_ne!(search_key(one), search_key(other));
        }
    }

    #[test]
    fn there_are_88_constellations() {
        let abbreviations: std::collections::BTreeSet<_> = ABBREVIATION_BY_NAME.values().collect();
        assert_eq!(abbreviations.len(), 88);
    }
}
