import { delivered, parameter, secret, secretsManager } from "./consumers";
import { accessKey, postgreSqlUser } from "./issuers";
import { faultMatrix } from "./matrix";

faultMatrix("real providers", {
  subjects: [
    delivered(postgreSqlUser({}), secret, secretsManager, parameter),
    delivered(postgreSqlUser({ store: true }), secret),
    delivered(postgreSqlUser({ store: true, overlap: true }), secret, secretsManager, parameter),
    delivered(accessKey({}), secret),
    delivered(accessKey({ overlap: true }), secret),
  ],
});
