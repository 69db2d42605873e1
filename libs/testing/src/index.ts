export { freePort } from './free-port.ts';
export { natsServer, startNats, type NatsOptions, type RunningNats } from './nats.ts';
export { postgresServer, startPostgres, type RunningPostgres } from './postgres.ts';
export type { RunningServer } from './server.ts';
export { makeCertificates, type Certificates } from './certificates.ts';
export { describeWith, findProgram, type Program } from './programs.ts';
export * from './chat-server.ts';
export { eventually } from './eventually.ts';
export { scratchFolder } from './scratch-folder.ts';
