// Makes the fixtures with Draco's own encoder, and digests.json with its own decoder:
//
//	npm install draco3d @gltf-transform/core @gltf-transform/extensions @gltf-transform/functions
//	go run model.go | node make.mjs
import crypto from 'node:crypto';
import fs from 'node:fs';
import draco3d from 'draco3d';
import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { draco } from '@gltf-transform/functions';

const E = await draco3d.createEncoderModule({}), D = await draco3d.createDecoderModule({});
const model = JSON.parse(fs.readFileSync(0));
const floats = list => Float32Array.from(list.flatMap(Object.values));
const positions = floats(model.Positions), normals = floats(model.Normals), uvs = floats(model.UVs[0]);
const each = (Type, f) => Type.from(model.Positions.flatMap(f));
const shades = each(Uint8Array, p => [p.X > 0 ? 255 : 51, 0, 102, 255]);

function encode({ speed, bits, sequential, bare, metadata, triangles }) {
	const builder = new E.MeshBuilder(), mesh = new E.Mesh(), encoder = new E.Encoder();
	const indices = Uint32Array.from(model.Indices.slice(0, triangles && 3 * triangles));
	const points = Math.max(...indices) + 1;
	builder.AddFacesToMesh(mesh, indices.length / 3, indices);
	builder.AddFloatAttribute(mesh, E.POSITION, points, 3, positions);
	if (!bare) {
		builder.AddFloatAttribute(mesh, E.NORMAL, points, 3, normals);
		builder.AddFloatAttribute(mesh, E.TEX_COORD, points, 2, uvs);
		builder.AddUInt8Attribute(mesh, E.COLOR, points, 4, shades);
	}
	if (metadata) {
		const entries = new E.Metadata();
		new E.MetadataBuilder().AddStringEntry(entries, 'note', 'long '.repeat(40));
		builder.AddMetadataToMesh(mesh, entries);
		builder.SetMetadataForAttribute(mesh, 0, entries);
	}
	for (const kind of bits ? [E.POSITION, E.NORMAL, E.TEX_COORD] : []) encoder.SetAttributeQuantization(kind, bits);
	encoder.SetSpeedOptions(speed, speed);
	encoder.SetEncodingMethod(sequential ? E.MESH_SEQUENTIAL_ENCODING : E.MESH_EDGEBREAKER_ENCODING);
	const out = new E.DracoInt8Array();
	return Int8Array.from({ length: encoder.EncodeMeshToDracoBuffer(mesh, out) }, (_, i) => out.GetValue(i));
}

function encodeCloud({ speed, sequential }) {
	const builder = new E.PointCloudBuilder(), cloud = new E.PointCloud(), encoder = new E.Encoder(), points = 150;
	builder.AddFloatAttribute(cloud, E.POSITION, points, 3, positions);
	builder.AddInt16Attribute(cloud, E.GENERIC, points, 2, each(Int16Array, p => [Math.round(90 * p.X), -3]));
	builder.AddFloatAttribute(cloud, E.NORMAL, points, 3, normals);
	builder.AddUInt8Attribute(cloud, E.COLOR, points, 4, shades);
	for (const kind of [E.POSITION, E.NORMAL]) encoder.SetAttributeQuantization(kind, 9);
	encoder.SetSpeedOptions(speed, speed);
	encoder.SetEncodingMethod(sequential ? 0 : 1);
	const out = new E.DracoInt8Array();
	return Int8Array.from({ length: encoder.EncodePointCloudToDracoBuffer(cloud, false, out) }, (_, i) => out.GetValue(i));
}

// A digest is of the indices as uint32 and then each attribute as float32.
function digest(bytes) {
	const cloud = bytes[7] == 0, mesh = cloud ? new D.PointCloud() : new D.Mesh();
	const decoder = new D.Decoder(), buffer = new D.DecoderBuffer(), hash = crypto.createHash('sha256');
	buffer.Init(bytes, bytes.length);
	cloud ? decoder.DecodeBufferToPointCloud(buffer, mesh) : decoder.DecodeBufferToMesh(buffer, mesh);
	const add = (size, read) => {
		const at = D._malloc(size);
		read(size, at);
		hash.update(D.HEAPU8.slice(at, at + size));
	};
	if (!cloud) add(mesh.num_faces() * 12, (size, at) => decoder.GetTrianglesUInt32Array(mesh, size, at));
	for (let id = 0; id < mesh.num_attributes(); id++) {
		const a = decoder.GetAttributeByUniqueId(mesh, id);
		add(mesh.num_points() * a.num_components() * 4, (size, at) => decoder.GetAttributeDataArrayForAllPoints(mesh, a, D.DT_FLOAT32, size, at));
	}
	return hash.digest('hex');
}

const digests = {};
for (const [name, options] of Object.entries({
	'level10': { speed: 0, bits: 12 },
	'level10-small': { speed: 0, bits: 5, triangles: 200 },
	'level9-18bits': { speed: 1, bits: 18 },
	'level7': { speed: 3, bits: 8 },
	'level5': { speed: 5, bits: 10 },
	'level2': { speed: 8, bits: 10 },
	'positions': { speed: 3, bits: 11, bare: true },
	'unquantized': { speed: 3, triangles: 100 },
	'sequential': { speed: 10, bits: 10, sequential: true, triangles: 300 },
	'sequential-small-metadata': { speed: 5, bits: 10, sequential: true, metadata: true, triangles: 24 },
	'cloud-sequential': { speed: 5, cloud: true, sequential: true },
	'cloud-level1': { speed: 9, cloud: true },
	'cloud-level3': { speed: 7, cloud: true },
	'cloud-level5': { speed: 5, cloud: true },
	'cloud-level6': { speed: 0, cloud: true },
})) {
	const bytes = (options.cloud ? encodeCloud : encode)(options);
	fs.writeFileSync(name + '.drc', bytes);
	digests[name + '.drc'] = digest(bytes);
}
fs.writeFileSync('digests.json', JSON.stringify(digests, null, '\t') + '\n');

// The glTF file has the torus twice: skinned, and skinned with a morph target. What each vertex
// holds follows from its position.
const doc = new Document(), buffer = doc.createBuffer(), scene = doc.createScene();
const indices = Uint16Array.from(model.Indices.slice(0, 3 * 144)), points = Math.max(...indices) + 1;
const accessor = (type, array) => doc.createAccessor().setType(type).setArray(array.slice(0, points * type[3])).setBuffer(buffer);
const skin = doc.createSkin();
for (const name of ['a', 'b', 'c']) {
	const joint = doc.createNode(name);
	scene.addChild(joint);
	skin.addJoint(joint);
}
for (const name of ['skinned', 'morphed']) {
	const primitive = doc.createPrimitive()
		.setIndices(doc.createAccessor().setArray(indices).setBuffer(buffer))
		.setAttribute('POSITION', accessor('VEC3', positions))
		.setAttribute('NORMAL', accessor('VEC3', normals))
		.setAttribute('COLOR_0', accessor('VEC4', each(Uint8Array, p => [p.Y > 0.1 ? 255 : 51, 0, 102, 255])).setNormalized(true))
		.setAttribute('JOINTS_0', accessor('VEC4', each(Uint8Array, p => [0, p.Y > 0.1 ? 1 : 2, 0, 0])))
		.setAttribute('WEIGHTS_0', accessor('VEC4', each(Float32Array, p => [0.5 + p.X / 4, 0.5 - p.X / 4, 0, 0])));
	if (name == 'morphed') primitive.addTarget(doc.createPrimitiveTarget().setAttribute('POSITION', accessor('VEC3', positions)));
	scene.addChild(doc.createNode(name).setMesh(doc.createMesh().addPrimitive(primitive)).setSkin(skin));
}
await doc.transform(draco());
const io = new NodeIO().registerExtensions([KHRDracoMeshCompression]).registerDependencies({ 'draco3d.encoder': E });
await io.write('torus.glb', doc);
