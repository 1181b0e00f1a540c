"""A small Rust crate whose files each have several versions, for tests of what is kept after an edit."""

import random

_SHELF = "pub struct Shelf { pub size: u8 }\nimpl Shelf { pub fn put(&self) {} }\n"
_CRATE = "pub struct Crate;\nimpl Crate { pub fn put(&self) {} pub fn seal(&self) {} }\n"
_MODULES = "pub mod db;\npub mod kinds;\npub mod tools;\npub mod web;\n"

VERSIONS = {
    "Cargo.toml": ['[package]\nname = "shop"\n'],
    "src/lib.rs": [
        _MODULES,
        f"{_MODULES}pub use db::Shelf as Store;\n",
        f"{_MODULES}pub use tools::Crate as Store;\npub fn open() {{}}\n",
        f"{_MODULES}pub use db::*;\n",
        f'#[path = "tools.rs"]\n{_MODULES}',
    ],
    "src/db/mod.rs": [
        f"mod rows;\n{_SHELF}",
        f"mod rows;\npub fn open() {{}}\n\n{_SHELF}",
        f"mod rows;\npub use rows::*;\n{_SHELF}pub enum Event {{ Sold {{ price: u8 }} }}\n",
        f"mod rows;\n{_SHELF}pub enum Event {{ Sold {{ tax: u8 }} }}\n",
    ],
    "src/db/rows.rs": [
        "",
        "use super::*;\nimpl Shelf { pub fn seal(&self) {} }\n",
        "use super::*;\nimpl Shelf { pub fn other(&self) {} }\n",
        "use super::*;\npub fn open() {}\nimpl crate::kinds::Sealed for Shelf {}\n",
        "use crate::tools::Crate as Shelf;\nimpl Shelf { pub fn seal(&self) {} }\n",
        "#[macro_export]\nmacro_rules! log { () => {} }\n",
    ],
    "src/kinds.rs": [
        "use crate::db::Shelf;\npub fn make() -> Shelf { todo!() }\npub trait Sealed { fn seal(&self) {} }\n",
        "use crate::tools::Crate as Shelf;\npub fn make() -> Shelf { todo!() }\npub trait Sealed {}\n",
        "use crate::db::*;\npub fn make() -> Shelf { todo!() }\n",
        "use crate::tools::*;\npub fn make() -> Shelf { todo!() }\n",
        "pub fn make() -> crate::Store { todo!() }\n",
    ],
    "src/tools.rs": [_CRATE, f"pub struct Shelf;\n{_CRATE}", f"use crate::web::show;\n{_CRATE}"],
    "src/web.rs": [
        "use crate::kinds::make;\n"
        "pub fn show() {\n    make().put();\n}\n"
        "pub fn pack() {\n    make().seal();\n}\n"
        "pub fn note() {\n    log!();\n}\n"
        "pub fn start() {\n    crate::open();\n    crate::tools::Crate::put();\n}\n"
    ],
    "src/sell.rs": ["pub fn sell() {\n    crate::db::Event::Sold { price: 1 };\n}\n"],
    "src/count.rs": ["pub fn count(shelf: crate::Store) -> u8 {\n    shelf.size\n}\n"],
}
FIRST = {path: texts[0] for path, texts in VERSIONS.items()}


def edits(count):
    """Yield the path of each random edit, and all the files after it."""
    chance, files = random.Random(7), FIRST
    for _ in range(count):
        path = chance.choices(list(VERSIONS), [len(texts) - 1 for texts in VERSIONS.values()])[0]
        files = files | {path: chance.choice([one for one in VERSIONS[path] if one != files[path]])}
        yield path, files
