// process.report, as far as packages use it: mostly to tell glibc from musl.
import { loadBuiltin } from '../../engine/builtins.ts';
import { unbuiltFunctions } from '../unbuilt/unbuilt_module.ts';
import { process } from './process_object.ts';
import { glibcVersions, loadedLibraries } from './versions_binding.js';

type Os = typeof import('../os/os.public.ts').default;

function getReport(): object {
  const os = loadBuiltin('os') as Os;
  const [glibcVersionRuntime, glibcVersionCompiler] = glibcVersions();
  return {
    header: {
      event: 'JavaScript API',
      trigger: 'GetReport',
      filename: null,
      dumpEventTime: new Date().toISOString(),
      processId: process.pid,
      cwd: process.cwd(),
      commandLine: [process.argv0, ...process.execArgv, ...process.argv.slice(1)],
      nodejsVersion: process.version,
      glibcVersionRuntime,
      glibcVersionCompiler,
      arch: process.arch,
      platform: process.platform,
      componentVersions: { ...process.versions },
      release: process.release,
      osName: os.type(),
      osRelease: os.release(),
      osVersion: os.version(),
      osMachine: os.machine(),
      host: os.hostname(),
    },
    sharedObjects: loadedLibraries(),
  };
}

export const report = { getReport, ...unbuiltFunctions('process.report', 'writeReport') };
