use std::io::{self, Write};

fn main() -> io::Result<()> {
    io::stdout().write_all(&spawnpool_portable::transcript())
}
