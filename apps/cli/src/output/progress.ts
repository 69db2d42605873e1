import { SingleBar } from 'cli-progress';

export interface Progress {
  update(done: number, total: number): void;
  stop(): void;
}

/** A bar on standard error. Where that is a file or a pipe, it is a line every few seconds, and none for quick work. */
export function progressBar(label: string, unit: string): Progress {
  const bar = new SingleBar({
    format: `${label} {bar} {value}/{total} ${unit}, {eta_formatted} left`,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 24,
    etaBuffer: 100,
    clearOnComplete: process.stderr.isTTY,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    gracefulExit: false,
    linewrap: true,
  });
  const shownFrom = Date.now() + (process.stderr.isTTY ? 0 : 3000);
  return {
    update(done, total) {
      if (!bar.isActive && Date.now() >= shownFrom) bar.start(total, done);
      bar.setTotal(total);
      bar.update(done);
    },
    stop() {
      bar.stop();
    },
  };
}

/** One bar for all the files of a model. */
export function downloadBar(model: string): {
  update: (file: { file: string; loaded: number; total: number }) => void;
  stop(): void;
} {
  const bar = progressBar(`Downloading ${model}`, 'MB');
  const files = new Map<string, { loaded: number; total: number }>();
  const megabytes = (field: 'loaded' | 'total') =>
    Math.ceil([...files.values()].reduce((sum, file) => sum + file[field], 0) / 2 ** 20);
  return {
    update(progress) {
      files.set(progress.file, progress);
      bar.update(megabytes('loaded'), megabytes('total'));
    },
    stop() {
      bar.stop();
    },
  };
}
