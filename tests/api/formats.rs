//! The formats that saves are tested in.

use serde::Serialize;
use serde::de::DeserializeOwned;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Json,
    Ron,
    Toml,
    CompactMessagePack,
    NamedMessagePack,
    Postcard,
}

use Format::*;

impl Format {
    pub const ALL: [Self; 6] = [Json, Ron, Toml, CompactMessagePack, NamedMessagePack, Postcard];

    pub fn write(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Json => serde_json::to_vec(value).unwrap(),
            Ron => ron::to_string(value).unwrap().into_bytes(),
            Toml => toml::to_string(value).unwrap().into_bytes(),
            CompactMessagePack => rmp_serde::to_vec(value).unwrap(),
            NamedMessagePack => rmp_serde::to_vec_named(value).unwrap(),
            Postcard => postcard::to_stdvec(value).unwrap(),
        }
    }

    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        match self {
            Json => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
            Ron => ron::de::from_bytes(bytes).map_err(|error| error.to_string()),
            Toml => toml::from_slice(bytes).map_err(|error| error.to_string()),
            CompactMessagePack | NamedMessagePack => {
                rmp_serde::from_slice(bytes).map_err(|error| error.to_string())
            }
            Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
        }
    }

    /// The bytes of the whole game in `tests/saves`, in this format.
    pub fn sample(self, version: u32) -> Vec<u8> {
        let extension = match self {
            Json => "json",
            Ron => "ron",
            Toml => "toml",
            CompactMessagePack => "compact.msgpack",
            NamedMessagePack => "named.msgpack",
            Postcard => "postcard",
        };
        let path =
            format!("{}/tests/saves/v{version}/game.{extension}", env!("CARGO_MANIFEST_DIR"));
        // Shown if the test fails.
        println!("{path}");
        std::fs::read(path).unwrap()
    }

    /// Writes `value`, and reads the bytes as a `T`.
    #[track_caller]
    pub fn convert<T: DeserializeOwned>(self, value: &impl Serialize) -> T {
        match self.read(&self.write(value)) {
            Ok(loaded) => loaded,
            Err(error) => panic!("{self:?}: {error}"),
        }
    }
}
