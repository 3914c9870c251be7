import assert from "node:assert/strict";
import { test } from "node:test";
import { withOwnName } from "../../viewers/browser/model/own_name.js";

const FIELD = "Foam::GeometricField<double, Foam::volMesh>::Boundary::updateCoefficients";
const kernel = (tag) => `Kokkos::ParallelFor<Kokkos::View<double**>, ${tag}>::executeInParallel`;

for (const [text, most, expected, rivals = []] of [
  ["Foam::fvMesh::solve", 32, "Foam::fvMesh::solve"],
  ["Foam::fvMesh::solve", 0, "solve"],
  [FIELD, 30, "Boundary::updateCoefficients"],
  [FIELD, 10, "updateCoefficients"],
  ["Foam::fvm::laplacian<Foam::Vector<double> >", 0, "laplacian<…>"],
  ["(anonymous namespace)::pack(std::vector<int>&) const", 0, "pack(…) const"],
  ["Foam::Ostream<std::string>::operator<<", 0, "operator<<"],
  ["std::unique_ptr<Foam::Time>::operator->", 0, "operator->"],
  ["assemble the matrix", 0, "assemble the matrix"],
  ["::", 0, "::"],
  [kernel("TagPack"), 30, "executeInParallel …TagPack…", [kernel("TagUnpack")]]
]) {
  test(`${text} in ${most} characters`, () => assert.equal(withOwnName({ text, rivals }, most), expected));
}
