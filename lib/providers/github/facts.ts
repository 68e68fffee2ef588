/** The github provider. */
import { holder, TypeFacts, TypeTable } from "../../kit/facts";

const secret = (...owner: string[]): TypeFacts => ({
  ...holder("value", "value_encrypted", "plaintext_value", "encrypted_value"),
  namedBy: [...owner, "secret_name"],
});

export const GITHUB: TypeTable = {
  github_actions_secret: { ...secret("repository"), cure: "Delivery.githubActionsSecret" },
  github_actions_environment_secret: { ...secret("repository", "environment"), cure: "Delivery.githubActionsSecret" },
  github_actions_organization_secret: { ...secret(), cure: "Delivery.githubActionsOrganizationSecret" },
  github_codespaces_secret: secret("repository"),
  github_codespaces_organization_secret: secret(),
  github_codespaces_user_secret: secret(),
  github_dependabot_secret: secret("repository"),
  github_dependabot_organization_secret: secret(),
  // Not named by its URL, which may hold a token.
  github_repository_webhook: { ...holder("configuration.secret"), namedBy: ["repository"] },
  github_organization_webhook: holder("configuration.secret"),
  "data.github_actions_registration_token": { issued: ["token"] },
  "data.github_actions_organization_registration_token": { issued: ["token"] },
  "data.github_app_token": { issued: ["token"], given: ["pem_file"] },
};
