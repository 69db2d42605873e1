import { SingleBar } from 'cli-progress';

export interface Progress {
  update(done: number, total: number): void;
  stop(): void;
}

function timeLeft(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (!Number.isFinite(seconds) || seconds === 0) return '';
  return seconds < 90 ? `, ${seconds} s left` : `, ${Math.round(seconds / 60)} min left`;
}

/** A bar on standard error. Where that is a file or a pipe, it is a line every few seconds, and none for quick work. */
export function progressBar(label: string, unit: string): Progress {
  const bar = new SingleBar({
    format: `${label} {bar} {value}/{total} ${unit}{left}`,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    barsize: 24,
    clearOnComplete: process.stderr.isTTY,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    gracefulExit: false,
    linewrap: true,
  });
  const started = Date.now();
  const shownFrom = started + (process.stderr.isTTY ? 0 : 3000);
  return {
    update(done, total) {
      const left = timeLeft(((Date.now() - started) * (total - done)) / done);
      if (!bar.isActive && done < total && Date.now() >= shownFrom) bar.start(total, done, { left });
      bar.setTotal(total);
      bar.update(done, { left });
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
