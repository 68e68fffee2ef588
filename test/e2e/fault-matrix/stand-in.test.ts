import { delivered, secret, secretAndRestart } from "./consumers";
import { postgreSqlUser } from "./issuers";
import { faultMatrix } from "./matrix";
import { driveSecurityPolicy, ibmCredential, ovhUser } from "./vendors";
import { IbmProvider, IntersightProvider, OnChange, OvhProvider } from "../../../lib";
import { BOTH_TOOLS, ORDINARY } from "../../lab";

faultMatrix("updated", {
  providers(stack) {
    new OvhProvider(stack, "ovh", { version: "0.37.0" });
    new IbmProvider(stack, "ibm", { region: "eu-de" });
    new IntersightProvider(stack, "intersight");
  },
  targetCoverage: { "OVH user": BOTH_TOOLS, "PostgreSQL user, overlap": ORDINARY },
  subjects: [
    delivered(ovhUser({}), secretAndRestart),
    delivered(ibmCredential(OnChange.REPLACE), secret),
    delivered(postgreSqlUser({ overlap: true }), secretAndRestart),
    driveSecurityPolicy({}),
  ],
});

faultMatrix("replaced", {
  providers(stack) {
    new OvhProvider(stack, "ovh", { version: "2.19.0" });
    new IbmProvider(stack, "ibm", { region: "eu-de" });
    new IntersightProvider(stack, "intersight", { version: "1.0.54" });
  },
  // A create whose name is generated cannot be told from that of another copy.
  serialWrites: true,
  subjects: [
    delivered(ovhUser({ overlap: true }), secret),
    delivered(ibmCredential(OnChange.CREATE_FIRST), secret),
    driveSecurityPolicy({ legacy: true }),
  ],
});
