export * from './call.ts';
export * from './client.ts';
export * from './endpoint.ts';
export * from './service.ts';
export * from './transports/in-process.ts';
export * from './transports/nats.ts';
export * from './transports/transport.ts';
