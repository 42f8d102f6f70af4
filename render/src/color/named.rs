//! The named colours of CSS.

use super::Color;

macro_rules! named {
    ($($name:ident = $hex:literal,)*) => {
        /// The named colours of CSS.
        impl Color {
            $(
                #[doc = concat!("`Color::hex(", stringify!($hex), ")`")]
                pub const $name: Color = Color::hex($hex);
            )*
        }
    };
}

named! {
    ALICE_BLUE = 0xf0f8ff, ANTIQUE_WHITE = 0xfaebd7, AQUA = 0x00ffff, AQUAMARINE = 0x7fffd4,
    AZURE = 0xf0ffff, BEIGE = 0xf5f5dc, BISQUE = 0xffe4c4, BLACK = 0x000000,
    BLANCHED_ALMOND = 0xffebcd, BLUE = 0x0000ff, BLUE_VIOLET = 0x8a2be2, BROWN = 0xa52a2a,
    BURLYWOOD = 0xdeb887, CADET_BLUE = 0x5f9ea0, CHARTREUSE = 0x7fff00, CHOCOLATE = 0xd2691e,
    CORAL = 0xff7f50, CORNFLOWER_BLUE = 0x6495ed, CORNSILK = 0xfff8dc, CRIMSON = 0xdc143c,
    CYAN = 0x00ffff, DARK_BLUE = 0x00008b, DARK_CYAN = 0x008b8b, DARK_GOLDENROD = 0xb8860b,
    DARK_GRAY = 0xa9a9a9, DARK_GREEN = 0x006400, DARK_KHAKI = 0xbdb76b, DARK_MAGENTA = 0x8b008b,
    DARK_OLIVE_GREEN = 0x556b2f, DARK_ORANGE = 0xff8c00, DARK_ORCHID = 0x9932cc,
    DARK_RED = 0x8b0000, DARK_SALMON = 0xe9967a, DARK_SEA_GREEN = 0x8fbc8f,
    DARK_SLATE_BLUE = 0x483d8b, DARK_SLATE_GRAY = 0x2f4f4f, DARK_TURQUOISE = 0x00ced1,
    DARK_VIOLET = 0x9400d3, DEEP_PINK = 0xff1493, DEEP_SKY_BLUE = 0x00bfff, DIM_GRAY = 0x696969,
    DODGER_BLUE = 0x1e90ff, FIREBRICK = 0xb22222, FLORAL_WHITE = 0xfffaf0, FOREST_GREEN = 0x228b22,
    FUCHSIA = 0xff00ff, GAINSBORO = 0xdcdcdc, GHOST_WHITE = 0xf8f8ff, GOLD = 0xffd700,
    GOLDENROD = 0xdaa520, GRAY = 0x808080, GREEN = 0x008000, GREEN_YELLOW = 0xadff2f,
    HONEYDEW = 0xf0fff0, HOT_PINK = 0xff69b4, INDIAN_RED = 0xcd5c5c, INDIGO = 0x4b0082,
    IVORY = 0xfffff0, KHAKI = 0xf0e68c, LAVENDER = 0xe6e6fa, LAVENDER_BLUSH = 0xfff0f5,
    LAWN_GREEN = 0x7cfc00, LEMON_CHIFFON = 0xfffacd, LIGHT_BLUE = 0xadd8e6, LIGHT_CORAL = 0xf08080,
    LIGHT_CYAN = 0xe0ffff, LIGHT_GOLDENROD_YELLOW = 0xfafad2, LIGHT_GRAY = 0xd3d3d3,
    LIGHT_GREEN = 0x90ee90, LIGHT_PINK = 0xffb6c1, LIGHT_SALMON = 0xffa07a,
    LIGHT_SEA_GREEN = 0x20b2aa, LIGHT_SKY_BLUE = 0x87cefa, LIGHT_SLATE_GRAY = 0x778899,
    LIGHT_STEEL_BLUE = 0xb0c4de, LIGHT_YELLOW = 0xffffe0, LIME = 0x00ff00, LIME_GREEN = 0x32cd32,
    LINEN = 0xfaf0e6, MAGENTA = 0xff00ff, MAROON = 0x800000, MEDIUM_AQUAMARINE = 0x66cdaa,
    MEDIUM_BLUE = 0x0000cd, MEDIUM_ORCHID = 0xba55d3, MEDIUM_PURPLE = 0x9370db,
    MEDIUM_SEA_GREEN = 0x3cb371, MEDIUM_SLATE_BLUE = 0x7b68ee, MEDIUM_SPRING_GREEN = 0x00fa9a,
    MEDIUM_TURQUOISE = 0x48d1cc, MEDIUM_VIOLET_RED = 0xc71585, MIDNIGHT_BLUE = 0x191970,
    MINT_CREAM = 0xf5fffa, MISTY_ROSE = 0xffe4e1, MOCCASIN = 0xffe4b5, NAVAJO_WHITE = 0xffdead,
    NAVY = 0x000080, OLD_LACE = 0xfdf5e6, OLIVE = 0x808000, OLIVE_DRAB = 0x6b8e23,
    ORANGE = 0xffa500, ORANGE_RED = 0xff4500, ORCHID = 0xda70d6, PALE_GOLDENROD = 0xeee8aa,
    PALE_GREEN = 0x98fb98, PALE_TURQUOISE = 0xafeeee, PALE_VIOLET_RED = 0xdb7093,
    PAPAYA_WHIP = 0xffefd5, PEACH_PUFF = 0xffdab9, PERU = 0xcd853f, PINK = 0xffc0cb,
    PLUM = 0xdda0dd, POWDER_BLUE = 0xb0e0e6, PURPLE = 0x800080, REBECCA_PURPLE = 0x663399,
    RED = 0xff0000, ROSY_BROWN = 0xbc8f8f, ROYAL_BLUE = 0x4169e1, SADDLE_BROWN = 0x8b4513,
    SALMON = 0xfa8072, SANDY_BROWN = 0xf4a460, SEA_GREEN = 0x2e8b57, SEASHELL = 0xfff5ee,
    SIENNA = 0xa0522d, SILVER = 0xc0c0c0, SKY_BLUE = 0x87ceeb, SLATE_BLUE = 0x6a5acd,
    SLATE_GRAY = 0x708090, SNOW = 0xfffafa, SPRING_GREEN = 0x00ff7f, STEEL_BLUE = 0x4682b4,
    TAN = 0xd2b48c, TEAL = 0x008080, THISTLE = 0xd8bfd8, TOMATO = 0xff6347, TURQUOISE = 0x40e0d0,
    VIOLET = 0xee82ee, WHEAT = 0xf5deb3, WHITE = 0xffffff, WHITE_SMOKE = 0xf5f5f5,
    YELLOW = 0xffff00, YELLOW_GREEN = 0x9acd32,
}
