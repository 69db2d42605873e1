export const serviceNames = ['gateway', 'router-agent', 'research-rag', 'dev-rag', 'evaluator'] as const;
export type ServiceName = (typeof serviceNames)[number];
