/** GitLab's access tokens and variables: the real provider against a fake. */
import { raw, rawState, Site } from "./support";
import * as lib from "../../../lib";
import { confirmed, GRID_ONLY, ONCE_IN_GRID, scenario, Workspace } from "../../lab";
import { GitLab, gitlabProvider, GROUP as group, PROJECT as project } from "../../lab/fakes/gitlab";
import { keep, overlap } from "../generated/support";
import { command, dayIn } from "../policy/team";

const { Delivery } = lib;

function siteIn(ws: Workspace, variables: Partial<lib.GitLabVariableOptions>[] = [{}]) {
  const gitlab = Object.assign(ws.cloud.fake(GitLab), { daysAhead: () => ws.daysAhead });
  const site = new Site<lib.RotatingGitLabTokenProps>(
    ws,
    (stack, id, props) => {
      gitlabProvider(stack);
      const token = new lib.RotatingGitLabToken(stack, id, {
        project,
        name: "deploy",
        scopes: ["read_registry", "read_api"],
        ...props,
      });
      variables.forEach((options) =>
        token.deliverTo(Delivery.gitlabVariable({ project, name: "TOKEN", field: "token", ...options })),
      );
      return token;
    },
    ({ token }) => gitlab.logsIn(token),
  );
  return { gitlab, site };
}

scenario(
  "a new name ends a raw token, and leaves an adopted one; its successor reaches a masked variable",
  async (ws) => {
    const { gitlab, site } = siteIn(ws, [
      {},
      { project: undefined, group, environment: "review/*", field: undefined, template: "$A:{{token}}" },
    ]);
    const type = "gitlab_project_access_token";
    const body = { project, name: "old", scopes: ["api"], expires_at: dayIn(100) };
    await raw(ws, gitlabProvider, type, body).apply();
    expect(await raw(ws, gitlabProvider, type, { ...body, name: "deploy" }).plan()).toEqual([`replace ${type}.raw`]);

    const { token } = rawState(ws);
    expect((await site.converge({ adopt: { address: `${type}.raw` } })).token).toBe(token);
    const second = await site.converge({ trigger: "1" });
    expect(gitlab.tokens).toMatchObject([{ name: "deploy", access_level: 20, expires_at: dayIn(46) }]);
    expect(gitlab.variable("TOKEN")).toMatchObject({ value: second.token, masked: true, protected: true, raw: true });
    expect(gitlab.variable("TOKEN", "review/*")).toMatchObject({ owner: group, value: `$A:${second.token}` });
    expect(await site.status()).toMatchObject({ account: `${project}/deploy`, expiresAt: `${dayIn(46)}T00:00:00Z` });
    expect(ws.transcript).not.toContain("glpat-");
  },
);

scenario(
  "a group's token keeps its previous one, and a revoked one stops the plan",
  async (ws) => {
    const { gitlab, site } = siteIn(ws);
    const props = { project: undefined, group, strategy: keep() };
    const first = await site.converge(props);
    expect(await site.converge({ ...props, scopes: ["read_api", "read_registry"], name: "other" })).toEqual(first);
    await site.converge({ ...props, accessLevel: "Developer" });
    expect(gitlab.tokens).toMatchObject([
      { owner: group, access_level: 20 },
      { owner: group, access_level: 30 },
    ]);

    gitlab.tokens[1].revoked = true;
    expect(await confirmed(ws)).toContain("Stack/It: the token was revoked outside Terraform");
    expect(gitlab.variable("TOKEN").value).toBe((await site.held()).token);
  },
  GRID_ONLY,
);

scenario(
  "with overlap, the old token works until the variable has the new one",
  async (ws) => {
    const { gitlab, site } = siteIn(ws);
    const first = await site.converge({ strategy: overlap });
    ws.cloud.fail(/^PUT \S*\/variables\/TOKEN/);
    await site.synth({ strategy: overlap, trigger: "1" }).failedApply();
    expect([gitlab.variable("TOKEN").value, await site.works(first)]).toEqual([first.token, true]);

    ws.cloud.heal();
    await command(ws, 0, "apply");
    const { token } = await site.held();
    expect([gitlab.variable("TOKEN").value, await site.works(first)]).toEqual([token, false]);
    expect(gitlab.tokens).toHaveLength(1);
  },
  GRID_ONLY,
);

scenario(
  "a token follows its window and the commands",
  async (ws) => {
    const { gitlab, site } = siteIn(ws);
    await site.converge();
    await site.live();
    expect(gitlab.variable("TOKEN").value).toBe((await site.held()).token);
  },
  ONCE_IN_GRID,
);

scenario(
  "a variable that exists is left alone unless it is adopted, and then keeps its settings",
  async (ws) => {
    const { gitlab, site } = siteIn(ws);
    const live = { owner: project, key: "TOKEN", environment_scope: "*", protected: false, variable_type: "file" };
    gitlab.variables.push({ ...live, value: "pasted-by-hand" });
    expect(await command(site.synth(), 1, "apply")).toContain("GitLab already has a variable TOKEN");
    expect(gitlab.variable("TOKEN").value).toBe("pasted-by-hand");

    await siteIn(ws, [{ adopt: { importId: `${project}:TOKEN:*` } }]).site.converge();
    const { token } = await site.converge({ trigger: "1" });
    expect(gitlab.variable("TOKEN")).toMatchObject({ ...live, value: token, masked: true });
    expect(ws.transcript).not.toContain("pasted-by-hand");

    const short = siteIn(ws, [{ field: "username" }]).site.synth({ trigger: "1" });
    expect(await short.failedPlan()).toContain("masked: GitLab cannot mask a value");
  },
  ONCE_IN_GRID,
);
