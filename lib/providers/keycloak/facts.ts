/** The keycloak provider. */
import { account, holder, TypeTable } from "../../kit/facts";

export const KEYCLOAK: TypeTable = {
  keycloak_openid_client: {
    ...account("client_secret", "realm_id"),
    namedBy: ["realm_id", "client_id"],
    rotatedBy: ["client_secret_regenerate_when_changed"],
    hasNoSecretIf: { access_type: "PUBLIC" },
    cure: "RotatingKeycloakSecret",
    afterRevocation: () => [
      [
        "tokens that were issued to the client work until they expire. To end them, set the client's not-before policy in Keycloak.",
      ],
    ],
  },
  keycloak_user: { ...holder("initial_password.value"), namedBy: ["realm_id", "username"] },
  keycloak_oidc_identity_provider: { ...holder("client_secret", "client_secret_wo"), namedBy: ["realm", "alias"] },
  keycloak_ldap_user_federation: { ...holder("bind_credential"), namedBy: ["realm_id", "name"] },
  "data.keycloak_openid_client": { issued: ["client_secret"] },
};
