export { freePort } from './free-port.ts';
export { natsServer, startNats, type RunningNats } from './nats.ts';
export { describeWith, findProgram, type Program } from './programs.ts';
export * from './chat-server.ts';
export { eventually } from './eventually.ts';
export { scratchFolder } from './scratch-folder.ts';
