import { delivered, parameter, secret, secretsManager } from "./consumers";
import { accessKey, postgreSqlUser } from "./issuers";
import { faultMatrix } from "./matrix";
import { BOTH_TOOLS, ORDINARY } from "../../lab";

faultMatrix("real providers", {
  targetCoverage: { "PostgreSQL user, password store": BOTH_TOOLS, "access key, overlap": ORDINARY },
  subjects: [
    delivered(postgreSqlUser({}), secret, secretsManager, parameter),
    delivered(postgreSqlUser({ store: true }), secret),
    delivered(postgreSqlUser({ store: true, overlap: true }), secret, secretsManager, parameter),
    delivered(accessKey({}), secret),
    delivered(accessKey({ overlap: true }), secret),
  ],
});
