import { delivered, secret, secretAndRestart } from "./consumers";
import { certificate, signingKey, storedSigningKey, token } from "./generated";
import { KEEPING } from "./keeping";
import { faultMatrix } from "./matrix";
import { GRID_ONLY } from "../../lab";

faultMatrix("generated", {
  targetCoverage: { "signing key, keep previous": GRID_ONLY },
  ...KEEPING,
  subjects: [
    delivered(token("in place"), secretAndRestart),
    delivered(signingKey("keep previous"), secret),
    delivered(certificate("overlap"), secret),
  ],
});

faultMatrix("generated, other strategies", {
  ...KEEPING,
  coverage: GRID_ONLY,
  subjects: [
    delivered(token("keep previous"), secret),
    delivered(certificate("keep previous"), secret),
    delivered(storedSigningKey, secret),
  ],
});
