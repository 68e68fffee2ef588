import { delivered, secret } from "./consumers";
import { faultMatrix } from "./matrix";
import { vcfDiscoveredRotation, vcfPassword, vcfPolicy, vcfRotation } from "./vendors";
import { VcfProvider } from "../../../lib";
import { ONCE_IN_GRID, ORDINARY } from "../../lab";

// All VCF writes of a stack wait for each other, so copies cannot share one.
for (const subject of [
  ...[vcfRotation, vcfDiscoveredRotation, vcfPassword].map((issuer) => delivered(issuer, secret)),
  vcfPolicy,
]) {
  faultMatrix(subject.name, {
    providers: (stack) => new VcfProvider(stack, "vcf"),
    subjects: [subject],
    serialWrites: true,
    serialTargets: true,
    coverage: [vcfRotation.name, vcfPassword.name].includes(subject.name) ? ORDINARY : ONCE_IN_GRID,
  });
}
