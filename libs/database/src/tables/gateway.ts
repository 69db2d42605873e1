export type GatewayTables = object;
