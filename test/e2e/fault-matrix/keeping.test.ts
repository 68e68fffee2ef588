import { delivered, secret, secretAndRestart } from "./consumers";
import { KEEPING, keptAccessKey, keptPostgreSqlUser } from "./keeping";
import { faultMatrix } from "./matrix";
import { ONCE_IN_GRID } from "../../lab";

faultMatrix("kept", { ...KEEPING, subjects: [delivered(keptPostgreSqlUser({}), secretAndRestart)] });

faultMatrix("kept on AWS", {
  ...KEEPING,
  coverage: ONCE_IN_GRID,
  subjects: [delivered(keptPostgreSqlUser({ store: true }), secret), delivered(keptAccessKey, secret)],
});
