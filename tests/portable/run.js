// Prints the transcript from the wasm build whose path is the argument.
const compiled = new WebAssembly.Module(require("fs").readFileSync(process.argv[2]));
const { leak_transcript, memory } = new WebAssembly.Instance(compiled).exports;
const packed = leak_transcript();
process.stdout.write(new Uint8Array(memory.buffer, Number(packed >> 32n), Number(packed & 0xffffffffn)));
