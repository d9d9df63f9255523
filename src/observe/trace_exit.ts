// --trace-exit: says who called process.exit().
import { process } from '../api/process/process_object.ts';
import { writeRawStderr } from '../api/process/raw_stderr.ts';

export function start(): void {
  const { reallyExit } = process;
  process.reallyExit = function traced(code: number) {
    const report = {
      name: `(node:${process.pid}) WARNING`,
      message: `Exited the environment with code ${code}`,
      stack: '',
    };
    Error.captureStackTrace(report, traced);
    writeRawStderr(`${report.stack}\n`);
    return reallyExit(code);
  };
}
