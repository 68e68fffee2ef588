import { Consumer, delivered, secret } from "./consumers";
import { postgreSqlUser } from "./issuers";
import { Copy, faultMatrix } from "./matrix";
import { Delivery } from "../../../lib";
import { ONCE_IN_GRID } from "../../lab";
import { GitHub, githubProvider } from "../../lab/fakes/github";

const github = ({ ws }: Copy) => ws.cloud.fake(GitHub);
const keyOf = ({ name }: Copy) => `shop:${name.toUpperCase()}`;

const actionsSecret: Consumer = {
  seed: async (copy) => github(copy),
  deliver(credential, { name }) {
    const keys = { username: "username", password: "password" };
    credential.deliverTo(Delivery.githubActionsSecret({ repository: "shop", name, keys, id: "ActionsSecret" }));
  },
  writes: { GitHub: ({ ws, name }) => ws.cloud.fail(new RegExp(`^PUT \\S*/secrets/${name} `, "i")) },
  deletions: { GitHub: async (copy) => github(copy).secrets.delete(keyOf(copy)) },
  read: async (copy) => JSON.parse(github(copy).value(keyOf(copy))!),
  gone: async (copy) => expect(github(copy).value(keyOf(copy))).toBeUndefined(),
};

faultMatrix("GitHub", {
  coverage: ONCE_IN_GRID,
  providers: githubProvider,
  subjects: [false, true].map((overlap) => delivered(postgreSqlUser({ overlap }), secret, actionsSecret)),
});
