// A thread of the parser's process, which keeps running while the main one is stuck in a document.
import { writeSync } from 'node:fs';
import { workerData } from 'node:worker_threads';

const CHECK_MS = 25;

const { parentPid, memoryBytes } = workerData as { parentPid: number; memoryBytes: number };

setInterval(() => {
  if (process.ppid !== parentPid) process.kill(process.pid, 'SIGKILL');
  // Resident memory counts buffers and native code too, which V8's own limit doesn't.
  if (process.memoryUsage.rss() <= memoryBytes) return;
  try {
    writeSync(2, 'out of memory\n');
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}, CHECK_MS);
