export * from "./rotating-keycloak-secret";
