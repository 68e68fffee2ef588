/** How long one rotation of a PostgreSQL user holds the state's lock, when the old login must work for a minute. */
import { medians, printTable } from "./measure";
import { DbEngine, Delivery, Duration, RotatingDbUser, RotationStrategy } from "../lib";
import { Workspace } from "../test/lab";

const MINUTE = Duration.minutes(1);

const STRATEGIES = {
  "In place, which keeps nothing": RotationStrategy.inPlace(),
  Overlap: RotationStrategy.overlap({ grace: MINUTE }),
  "Keep previous": RotationStrategy.keepPrevious({ duration: MINUTE }),
};

async function rotate(strategy: RotationStrategy): Promise<{ seconds: number; resources: number }> {
  const ws = await Workspace.create("terraform");
  const synth = (trigger: string) =>
    ws.synth((stack) => {
      const user = new RotatingDbUser(stack, "App", {
        engine: DbEngine.postgreSql(),
        username: ws.id,
        strategy,
        trigger,
      });
      user.deliverTo(Delivery.kubernetesSecret({ namespace: ws.id, name: "db" }));
    });
  synth("1");
  await ws.converge();
  synth("2");
  const started = performance.now();
  await ws.apply();
  const seconds = (performance.now() - started) / 1000;
  const resources = ws.state().resources.flatMap(({ instances }: { instances: unknown[] }) => instances).length;
  ws.close();
  return { seconds, resources };
}

export async function lockedState(): Promise<void> {
  const results = await medians(
    3,
    Object.values(STRATEGIES).map((strategy) => () => rotate(strategy)),
  );
  const rows = Object.keys(STRATEGIES).map((name, i) => [name, results[i].seconds, `${results[i].resources}`]);
  printTable(["Strategy", "State locked, s", "Resources in state"], rows);
}
