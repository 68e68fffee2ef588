import { delivered, secret, secretAndRestart } from "./consumers";
import { KEEPING, keptAccessKey, keptPostgreSqlUser } from "./keeping";
import { faultMatrix } from "./matrix";
import { GRID_ONLY } from "../../lab";

faultMatrix("kept", { ...KEEPING, subjects: [delivered(keptPostgreSqlUser({}), secretAndRestart)] });

faultMatrix("kept on AWS", {
  ...KEEPING,
  coverage: GRID_ONLY,
  subjects: [delivered(keptPostgreSqlUser({ store: true }), secret), delivered(keptAccessKey, secret)],
});
