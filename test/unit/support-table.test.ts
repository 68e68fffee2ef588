import * as fs from "fs";
import { TerraformStack, Testing } from "cdktf";
import {
  DbEngine,
  Delivery,
  Duration,
  PasswordStore,
  RotatingDbUser,
  RotatingSecret,
  RotationStrategy,
} from "../../lib";
import { tablesOf } from "../lab/support-table";
import { testedTable } from "../lab/tested-table";
import { usesIn } from "../lab/uses";

test("the table of what was tested has the lab's providers; if not, run npm run support-table", () => {
  expect(fs.readFileSync(`${__dirname}/../../docs/reference/tested.md`, "utf8")).toContain(testedTable());
});

test("the manual's tables mark what a stack uses, and nothing else", () => {
  const stack = new TerraformStack(Testing.app(), "Stack");
  new RotatingDbUser(stack, "App", {
    engine: DbEngine.postgreSql(),
    username: "app",
    strategy: RotationStrategy.overlap({ grace: Duration.minutes(1) }),
    passwordStore: PasswordStore.secretsManager({ name: "store" }),
  }).deliverTo(Delivery.ssmParameter({ name: "db" }));
  new RotatingSecret(stack, "Token", {});

  const rows = tablesOf(usesIn(JSON.parse(Testing.synth(stack)))).match(/^\| \[.*/gm);

  expect(rows?.map((row) => row.replace(/\(.*\)/, ""))).toEqual([
    "| [PostgreSQL user] |  | ran |  |",
    "| [Secret] | ran |  |  |",
    "| [PostgreSQL user] |  |  | ran |  |  |  |  |  |",
    "| [PostgreSQL user] | ran |  |  |  |",
  ]);
});
