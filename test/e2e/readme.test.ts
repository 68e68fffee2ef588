/** The README's program and commands, as printed, on real PostgreSQL and kube-apiserver. */
import * as fs from "fs";
import * as path from "path";
import { blocksOf, install, shellIn } from "./manual";
import { lab, postgres, scenario } from "../lab";
import { LOOPBACK } from "../lab/servers";

scenario(
  "the README's program creates its user, and rotates it in one apply",
  async (ws) => {
    const blocks = blocksOf("README.md");
    const program = blocks.find(({ language }) => language === "ts")!.body;
    const commands = blocks.find(({ body }) => body.startsWith("npx tsx main.ts"))!.body;
    await ws.kubernetes.createNamespace("shop");
    await ws.kubernetes.createWorkload("shop", "Deployment", "api");
    const kubeconfig = {
      clusters: [{ name: "lab", cluster: { server: ws.kubernetes.url } }],
      contexts: [{ name: "lab", context: { cluster: "lab" } }],
      "current-context": "lab",
    };
    fs.mkdirSync(ws.file(".kube"));
    fs.writeFileSync(ws.file(".kube/config"), JSON.stringify({ apiVersion: "v1", kind: "Config", ...kubeconfig }));

    // The README says to put in the database's host and admin.
    const folder = ws.file("project");
    install(folder, "@cdktf/provider-postgresql", "@cdktf/provider-kubernetes");
    fs.writeFileSync(
      path.join(folder, "main.ts"),
      program.replace("db.internal", LOOPBACK).replace('"admin"', `"${lab().postgres.user}"`),
    );
    const shell = shellIn(ws, folder);
    // A reader answers the question of apply with yes.
    const run = () => shell(commands.replace("lifecycle apply", "lifecycle apply --auto-approve"));
    const seen = async () => ({
      login: await ws.kubernetes.secret("shop", "db"),
      pods: await ws.kubernetes.podAnnotations("shop", "Deployment", "api"),
    });

    await run();
    const before = await seen();
    expect(await postgres.logsIn(before.login)).toBe(true);

    const state = path.join(folder, "terraform.shop.tfstate");
    fs.copyFileSync(state, ws.file("terraform.tfstate"));
    ws.age(91);
    fs.copyFileSync(ws.file("terraform.tfstate"), state);
    expect((await run()).match(/^Applying\.$/gm)).toHaveLength(1);
    const after = await seen();
    expect([await postgres.logsIn(before.login), await postgres.logsIn(after.login)]).toEqual([false, true]);
    expect(after.pods).not.toEqual(before.pods);
    await shell("terraform -chdir=cdktf.out/stacks/shop plan -detailed-exitcode");
  },
  // The program has fixed names, and the lab has one server.
  { grid: ["terraform"], always: ["terraform"] },
);
