// Writes vectors.json with meshoptimizer's own encoder and decoder:
//
//	npm install --no-save meshoptimizer@1.3.0 && node make.mjs > vectors.json
import { MeshoptDecoder as decoder, MeshoptEncoder as encoder } from "meshoptimizer";
await Promise.all([decoder.ready, encoder.ready]);

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const bytes = (array) => new Uint8Array(array.buffer);
const vectors = [];

function add(mode, filter, byteStride, source, version) {
  const count = source.length / byteStride;
  const encoded = mode === "ATTRIBUTES"
    ? encoder.encodeVertexBufferLevel(source, count, byteStride, 3, version)
    : encoder.encodeGltfBuffer(source, count, byteStride, mode);
  const decoded = new Uint8Array(source.length);
  decoder.decodeGltfBuffer(decoded, count, byteStride, encoded, mode, filter);
  const base64 = (data) => Buffer.from(data).toString("base64");
  vectors.push({ mode, filter, count, byteStride, encoded: base64(encoded), decoded: base64(decoded) });
}

// Two blocks, with channels that suit each bit width and each kind of difference.
const channels = [
  (i) => (i >> 3) | ((random() * 3) << 8) | ((random() * 12) << 16) | ((random() * 256) << 24),
  (i) => ((i * 250 + random() * 20) & 0xffff) | ((60000 - i * 131) << 16),
  () => (random() * 256) << 5,
  (i) => (i % 37 ? 7 : i),
];
for (const version of [0, 1]) {
  add("ATTRIBUTES", "NONE", 16, bytes(Uint32Array.from({ length: 4 * 275 }, (_, i) => channels[i % 4](i >> 2))), version);
}
add("ATTRIBUTES", "NONE", 256, new Uint8Array(256 * 33).fill(5).fill(6, 256 * 32), 1);

const n = 24;
const units = (width) => Float32Array.from(Array.from({ length: n }, () => {
  const v = Array.from({ length: 4 }, () => 2 * random() - 1);
  const length = Math.hypot(...v.slice(0, width));
  return v.map((c, i) => (i < width ? c / length : Math.sign(c)));
}).flat());
const numbers = (f) => Float32Array.from({ length: 4 * n }, f);
for (const [stride, bits] of [[4, 8], [4, 5], [8, 16], [8, 11]]) {
  add("ATTRIBUTES", "OCTAHEDRAL", stride, encoder.encodeFilterOct(units(3), n, stride, bits), 0);
  add("ATTRIBUTES", "COLOR", stride, encoder.encodeFilterColor(numbers(random), n, stride, bits), 1);
  add("ATTRIBUTES", "QUATERNION", 8, encoder.encodeFilterQuat(units(4), n, 8, bits), 0);
}
add("ATTRIBUTES", "EXPONENTIAL", 16, encoder.encodeFilterExp(numbers(() => (random() - 0.5) * 2 ** (60 * random() - 30)), n, 16, 20), 0);

// A grid in the best order and in rows, the same grid again, and triangles that share little.
const grid = [];
for (let i = 0; i < 42; i++) {
  if (i % 7 < 6) grid.push(i, i + 1, i + 7, i + 7, i + 1, i + 8);
}
const ordered = Uint32Array.from(grid);
encoder.reorderMesh(ordered, true, false);
const indices = [...ordered, ...ordered, ...grid, ...grid.toReversed(),
  ...Array.from({ length: 90 }, (_, i) => Math.floor(random() * (i < 60 ? 12 : 60000)))];
for (const mode of ["TRIANGLES", "INDICES"]) {
  add(mode, "NONE", 2, bytes(Uint16Array.from(indices)));
  add(mode, "NONE", 4, bytes(Uint32Array.from(indices.slice(-90), (v) => v * 1000)));
}
console.log("[\n" + vectors.map((v) => JSON.stringify(v)).join(",\n") + "\n]");
