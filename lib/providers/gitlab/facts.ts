/** The gitlab provider. */
import { holder, key, KnownFailure, TypeFacts, TypeTable } from "../../kit/facts";

/** A token that GitLab issues. A change to what names it replaces it. */
const token = (...namedBy: string[]): TypeFacts => ({ ...key("token", ...namedBy), namedBy });

const accessToken = (owner: string): TypeFacts => ({
  ...token(owner, "name"),
  replacedBy: [owner, "name", "scopes", "expires_at"],
  issuedAt: "created_at",
  expiresAt: "expires_at",
});

const TAKEN_NAME: KnownFailure[] = [
  {
    error: /\((\w+)\) has already been taken/g,
    advice: ([, name], variable) =>
      variable.key === name
        ? [
            `GitLab already has a variable ${name}, which was left as it is. Choose another name, take it over with ` +
              "adopt, or use Moved.from if this stack wrote it under another id.",
          ]
        : undefined,
  },
];

const variable = (...owner: string[]): TypeFacts => ({ ...holder("value"), namedBy: [...owner, "key"] });
const delivered = (owner: string): TypeFacts => ({
  ...variable(owner),
  failures: TAKEN_NAME,
  cure: "Delivery.gitlabVariable",
});

export const GITLAB: TypeTable = {
  gitlab_project_access_token: { ...accessToken("project"), cure: "RotatingGitLabToken" },
  gitlab_group_access_token: { ...accessToken("group"), cure: "RotatingGitLabToken" },
  gitlab_personal_access_token: accessToken("user_id"),
  gitlab_cluster_agent_token: { ...token("project", "name"), issuedAt: "created_at" },
  gitlab_deploy_token: token("name"),
  gitlab_pipeline_trigger: { ...key("token", "project"), namedBy: ["project", "description"] },
  gitlab_user: { role: "credential", given: ["password"], namedBy: ["username"] },

  gitlab_project_variable: delivered("project"),
  gitlab_group_variable: delivered("group"),
  gitlab_instance_variable: variable(),
  gitlab_pipeline_schedule_variable: variable("project"),
  // Not named by its URL, which may hold a token.
  gitlab_project_hook: { ...holder("token"), namedBy: ["project"] },
  gitlab_group_hook: { ...holder("token"), namedBy: ["group"] },
};
