import { Node } from "constructs";
import { synth } from "./synth";
import { DbEngine, Delivery, RotatingDbUser, RotatingServiceAccountKey, Workload } from "../../lib";

/** How often synthesis walks a whole stack. A walk for each credential would make it quadratic. */
function walks(count: number): number {
  const children = jest.spyOn(Node.prototype, "children", "get");
  const { built: stack } = synth((scope) => {
    for (let i = 0; i < count; i++) {
      const user = new RotatingDbUser(scope, `User${i}`, {
        engine: DbEngine.postgreSql(),
        username: `user${i}`,
        endpoint: { host: "db" },
        verifyLogin: true,
      });
      user.deliverTo(Delivery.kubernetesSecret({ name: `db-${i}`, restart: [Workload.deployment(`api-${i}`)] }));
      new RotatingServiceAccountKey(scope, `Key${i}`, { serviceAccount: `key${i}@example.com` });
    }
    return scope;
  });
  const found = children.mock.contexts.filter((node) => node === stack.node).length;
  children.mockRestore();
  return found;
}

test("more credentials need no more walks of the stack", () => {
  expect(walks(2)).toBeGreaterThan(0);
  expect(walks(6)).toBe(walks(2));
});
